import dev.weir.adapters.feed.FeedRoutes;
import dev.weir.adapters.http.HttpApi;
import dev.weir.adapters.http.WebServer;
import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.application.Weir;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Subscription;
import io.undertow.Handlers;
import java.nio.file.Files;
import java.nio.file.Path;
import org.sqlite.SQLiteDataSource;

/** Embeds Weir under /iot, with a consumer that fails while the file "fault" is in the folder. */
final class Host {
    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        String token = args[1];
        var database = new SQLiteDataSource();
        database.setUrl("jdbc:sqlite:" + folder.resolve("host.db"));
        var storage = JdbcStorage.builder(database).build();
        storage.migrate();
        Weir weir = Weir.builder(storage).build();
        weir.consumers().subscribe(Subscription.of("billing", FeedName.READINGS), page -> {
            if (Files.exists(folder.resolve("fault"))) {
                throw new IllegalStateException("no tariff for <b>meter</b>");
            }
        });
        weir.start();
        var api = HttpApi.builder(weir).adminToken(token).build();
        var routes = FeedRoutes.builder(weir).adminToken(token).build().handler(api);
        WebServer server = WebServer.builder(Handlers.path().addPrefixPath("/iot", routes))
                .port(0)
                .start();
        System.out.println("console http://127.0.0.1:" + server.address().getPort() + "/iot/");
    }
}
