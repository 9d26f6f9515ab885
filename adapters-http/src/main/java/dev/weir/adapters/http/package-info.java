/**
 * Device ingestion and the admin API over HTTP. {@link dev.weir.adapters.http.HttpApi} gives the handler, and {@link
 * dev.weir.adapters.http.WebServer} serves it for hosts that run no Undertow of their own.
 */
@NullMarked
package dev.weir.adapters.http;

import org.jspecify.annotations.NullMarked;
