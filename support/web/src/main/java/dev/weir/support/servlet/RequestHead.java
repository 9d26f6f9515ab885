package dev.weir.support.servlet;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.MappingMatch;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A copy of a request's line and headers, which outlasts the container's. */
record RequestHead(
        String method,
        String path,
        int mountDepth,
        String query,
        Map<String, List<String>> headers,
        long contentLength) {
    private static final String CONTENT = "Content-";

    /**
     * Copies the head.
     *
     * @param filtered the request as the host's filters present it
     * @param original the container's own. The body is read from it, so it also gives the headers that describe that.
     */
    static RequestHead of(HttpServletRequest filtered, HttpServletRequest original) {
        var headers = new TreeMap<String, List<String>>(String.CASE_INSENSITIVE_ORDER);
        for (String name : Collections.list(filtered.getHeaderNames())) {
            if (!describesBody(name)) {
                headers.put(name, Collections.list(filtered.getHeaders(name)));
            }
        }
        for (String name : Collections.list(original.getHeaderNames())) {
            if (describesBody(name)) {
                headers.put(name, Collections.list(original.getHeaders(name)));
            }
        }
        boolean prefixed = filtered.getHttpServletMapping().getMappingMatch() == MappingMatch.PATH;
        String mount = filtered.getContextPath() + (prefixed ? filtered.getServletPath() : "");
        return new RequestHead(
                filtered.getMethod(),
                filtered.getRequestURI(),
                (int) mount.chars().filter(each -> each == '/').count(),
                Objects.requireNonNullElse(filtered.getQueryString(), ""),
                headers,
                original.getContentLengthLong());
    }

    private static boolean describesBody(String header) {
        return header.regionMatches(true, 0, CONTENT, 0, CONTENT.length());
    }
}
