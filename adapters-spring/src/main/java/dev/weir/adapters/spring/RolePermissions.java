package dev.weir.adapters.spring;

import dev.weir.domain.feed.FeedName;
import dev.weir.support.http.Permissions;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives the application's users what the properties grant to their roles, and nothing else. */
record RolePermissions(@Nullable String adminRole, Map<String, FeedProperties> feeds) implements WeirPermissions {

    @Override
    public Permissions of(HttpServletRequest request) {
        return new Permissions(
                hasRole(request, adminRole),
                granted(request, FeedProperties::readRole),
                granted(request, FeedProperties::appendRole));
    }

    private Set<FeedName> granted(HttpServletRequest request, Function<FeedProperties, @Nullable String> role) {
        return feeds.entrySet().stream()
                .filter(feed -> hasRole(request, role.apply(feed.getValue())))
                .map(feed -> FeedName.of(feed.getKey()))
                .collect(Collectors.toSet());
    }

    private static boolean hasRole(HttpServletRequest request, @Nullable String role) {
        return role != null && request.isUserInRole(role);
    }
}
