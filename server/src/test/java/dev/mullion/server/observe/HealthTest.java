package dev.mullion.server.observe;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.server.config.Config;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HealthTest {
    @Test
    void aWebServiceIsAskedOnlyByAQueryOfItsTables() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        service.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        service.start();
        Config config = Config.empty()
                .withSource("api=http://127.0.0.1:" + service.getAddress().getPort() + "/items");
        try (Engine engine = config.openEngine();
                Health health = new Health(engine)) {
            Health.Report report = health.of(User.OPERATOR).get(0);
            assertThat(report.status()).isEqualTo(Health.Status.UNCHECKED);
            assertThat(report.description()).map(SourceDescription::product).contains("HTTP");
            assertThat(firstRow(engine, "SELECT status FROM system.sources WHERE name = 'api'"))
                    .containsExactly("unchecked");
            assertThat(firstRow(engine, "SHOW SOURCES")).contains("api");
            assertThat(firstRow(engine, "SELECT source FROM system.capabilities"))
                    .containsExactly("api");
            assertThat(requests).hasValue(0);

            assertThat(firstRow(engine, "SELECT COUNT(*) FROM api.items")).containsExactly(0L);
            assertThat(requests).hasValue(1);
        } finally {
            service.stop(0);
        }
    }

    private static List<Object> firstRow(Engine engine, String query) {
        Result.Rows result = (Result.Rows) engine.openSession().execute(query, List.of(), new QueryScope());
        try (BatchStream rows = result.stream()) {
            return rows.next().row(0);
        }
    }
}
