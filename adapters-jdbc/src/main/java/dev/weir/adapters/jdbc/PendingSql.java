package dev.weir.adapters.jdbc;

/**
 * The statements that would bring the schema up to date, each script in its own database's dialect. A script is empty
 * if there is nothing to do.
 *
 * @param staging for the database given to {@link JdbcStorage.Builder#stagingIn}, else for the same one as the store
 */
public record PendingSql(String store, String staging) {}
