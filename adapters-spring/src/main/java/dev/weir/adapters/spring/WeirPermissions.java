package dev.weir.adapters.spring;

import dev.weir.support.http.Permissions;
import jakarta.servlet.http.HttpServletRequest;

/** A bean that says what the application's users may do over HTTP, in place of the roles that the properties name. */
@FunctionalInterface
public interface WeirPermissions {

    /** Is called once for each request of an authenticated user, on the container's thread, after the security filters. */
    Permissions of(HttpServletRequest request);
}
