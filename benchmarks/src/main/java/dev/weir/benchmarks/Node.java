package dev.weir.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.client.simulator.AdminApi;
import dev.weir.client.simulator.AuditReport;
import dev.weir.client.simulator.FeedAudit;
import dev.weir.client.simulator.Fleet;
import dev.weir.client.simulator.FleetBuilder;
import dev.weir.testkit.JavaProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The stock server in a process of its own, with a heap of 256 MB. */
public final class Node implements AutoCloseable {
    private static final String TOKEN = "benchmark";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final JavaProcess process;
    private final URI url;

    public Node(Site site, List<String> jvmOptions, String... flags) {
        ProcessBuilder command = WeirCommand.of(
                Stream.concat(Stream.of("-Xmx256m"), jvmOptions.stream()).toList(),
                List.of("serve", "--admin-token", TOKEN, "--unknown-devices", "register"));
        if (SlowStorage.isAskedFor(jvmOptions)) {
            WeirCommand.addPlugins(command);
        }
        command.command().addAll(List.of("--http-port", "0", "--tcp-port", "0", "--teltonika-port", "off"));
        command.command().addAll(site.flags());
        command.command().addAll(List.of(flags));
        process = JavaProcess.start(command);
        process.await("^Weir is ready");
        url = URI.create(process.await("^http +(\\S+)"));
    }

    public FleetBuilder fleet() {
        return Fleet.builder(nativeAddress());
    }

    public InetSocketAddress nativeAddress() {
        return new InetSocketAddress(
                InetAddress.getLoopbackAddress(), Integer.parseInt(process.await("^native .*:(\\d+)")));
    }

    /** Returns a request that is read on the caller's thread, at less cost than by the asynchronous client. */
    URLConnection request(URI address) throws IOException {
        URLConnection request = address.toURL().openConnection();
        request.setRequestProperty("Authorization", "Bearer " + TOKEN);
        request.setRequestProperty("Accept", "*/*");
        return request;
    }

    /** Returns the path and query of the page that the next reading will be on. */
    String endOfReadings() throws IOException {
        var pages = new FeedPages(this, "/feeds/readings?lastEventId=now");
        pages.read();
        return pages.next().getRawPath() + "?" + pages.next().getRawQuery();
    }

    public URI url() {
        return url;
    }

    String token() {
        return TOKEN;
    }

    HttpResponse<byte[]> get(String path) throws IOException, InterruptedException {
        HttpResponse<byte[]> answer = client.send(
                HttpRequest.newBuilder(url.resolve(path))
                        .header("Authorization", "Bearer " + TOKEN)
                        .timeout(PATIENCE)
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
        Report.require(answer.statusCode() == 200, path + " answered " + answer.statusCode());
        return answer;
    }

    public JsonNode status() throws IOException, InterruptedException {
        try (InputStream body = request(url.resolve("/status")).getInputStream()) {
            return JSON.readTree(body);
        }
    }

    public ProcessHandle handle() {
        return process.handle();
    }

    /** Lets the fleet deliver what it holds, and requires that the feed has each of its readings once. */
    AuditReport audit(Fleet fleet) throws IOException, InterruptedException {
        fleet.stopProducing();
        Report.require(fleet.awaitDrained(PATIENCE), "the fleet did not drain: " + fleet.counts());
        AuditReport report = FeedAudit.fromStart(new AdminApi(url, TOKEN)).check(fleet, PATIENCE);
        Report.require(report.isClean(), report);
        return report;
    }

    @Override
    public void close() throws IOException {
        process.output()
                .lines()
                .filter(line -> line.matches(".*(WARN|ERROR|Error).*"))
                .forEach(System.err::println);
        process.close();
    }
}
