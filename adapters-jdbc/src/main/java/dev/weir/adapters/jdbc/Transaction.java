package dev.weir.adapters.jdbc;

import java.sql.Connection;
import org.jooq.DSLContext;

/** One open transaction. Queries go through jOOQ; bulk inserts use the connection itself. */
record Transaction(DSLContext sql, Connection connection, Engine engine, String tablePrefix) {}
