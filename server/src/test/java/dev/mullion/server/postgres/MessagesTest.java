package dev.mullion.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.server.endpoint.TestServer;
import dev.mullion.server.postgres.wire.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The protocol message by message, as {@link RawClient} shows it. */
class MessagesTest {
    private static final short NONE = 0;
    private static final short ONE = 1;

    @TempDir
    static Path folder;

    private static TestServer server;
    private static int port;

    @BeforeAll
    static void start() throws Exception {
        server = new TestServer(folder);
        port = server.endpoint().port();
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    /** Each is a message of its own, and so is its answer. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ; -- nothing                                         | I Z:I
            SELECT 1; SELECT 'é', nope; SELECT 3                 | T D:1 C:SELECT 1 E:42703@23 Z:I
            BEGIN ~ SELECT 1/0 ~ SELECT 1 ~ COMMIT               | C:BEGIN Z:T ~ T E:22012 Z:E ~ E:25P02 Z:E ~ C:ROLLBACK Z:I
            BEGIN; SAVEPOINT a; nope ~ ROLLBACK TO a; RELEASE a ~ ROLLBACK TO a | C:BEGIN C:SAVEPOINT E:42601@21 Z:E ~ C:ROLLBACK C:RELEASE Z:T ~ E:3B001 Z:E
            COMMIT ~ SAVEPOINT a                                 | N:25P01 C:COMMIT Z:I ~ E:25P01 Z:I
            BEGIN ISOLATION LEVEL SERIALIZABLE; COMMIT AND CHAIN | N:00000 C:BEGIN C:COMMIT Z:T
            BEGIN; SET application_name = x ~ ROLLBACK           | C:BEGIN C:SET S:application_name=x Z:T ~ C:ROLLBACK S:application_name= Z:I
            BEGIN; SET LOCAL pushdown = never; SHOW pushdown; COMMIT; SHOW pushdown | C:BEGIN C:SET T D:never C:SHOW C:COMMIT T D:auto C:SHOW Z:I
            SET pushdown = never; SELECT nope ~ SHOW pushdown    | C:SET E:42703@30 Z:I ~ T D:auto C:SHOW Z:I
            SET TIME ZONE 'Asia/Kolkata'; SELECT timestamptz '2026-01-01 00:00Z' ~ RESET ALL | C:SET T D:2026-01-01 05:30:00+05:30 C:SELECT 1 S:TimeZone=Asia/Kolkata Z:I ~ C:RESET S:TimeZone=UTC Z:I
            SET DateStyle = German ~ SHOW compatibility          | E:22023@1 Z:I ~ T D:postgresql C:SHOW Z:I
            A := query { lite.names }; SET pushdown = never ~ DISCARD ALL ~ SHOW pushdown   | C:DEFINE C:SET Z:I ~ C:DISCARD ALL Z:I ~ T D:auto C:SHOW Z:I
            BEGIN; CREATE VIEW v AS SELECT 1 AS n; ROLLBACK; DROP VIEW v | C:BEGIN C:CREATE VIEW N:01000 C:ROLLBACK C:DROP VIEW Z:I
            DECLARE c CURSOR FOR SELECT 1                        | E:25P01 Z:I
            BEGIN; DECLARE c CURSOR FOR SELECT nope              | C:BEGIN E:42703@36 Z:E
            DECLARE c CURSOR WITH HOLD FOR VALUES (1), (2), (3) ~ MOVE c; FETCH 5 c; CLOSE c ~ FETCH c | C:DECLARE CURSOR Z:I ~ C:MOVE 1 T D:2 D:3 C:FETCH 2 C:CLOSE CURSOR Z:I ~ E:34000 Z:I
            DECLARE c CURSOR WITH HOLD FOR SELECT n FROM worn.numbers ~ MOVE ALL c ~ FETCH c | C:DECLARE CURSOR Z:I ~ E:22000 Z:I ~ E:34000 Z:I
            COPY (SELECT 1) TO STDOUT ~ COPY lite.names FROM STDIN ~ COPY (SELECT 1) TO STDOUT (FORMAT xml) | H d c C:COPY 1 Z:I ~ E:25006@1 Z:I ~ E:22023 Z:I
            SELECT concat('a', chr(0))                           | T E:22P02 Z:I
            SELECT * FROM down.t ~ DEALLOCATE s                  | E:HV00N@15 Z:I ~ E:26000 Z:I
            """)
    void simpleQueries(String queries, String replies) throws IOException {
        try (RawClient client = RawClient.ready(port)) {
            List<String> given = new ArrayList<>();
            for (String query : queries.split(" ~ ", -1)) {
                given.add(client.query(query));
            }
            assertThat(String.join(" ~ ", given)).isEqualTo(replies);
        }
    }

    @Test
    void aNamedPortalIsReadInPartsAndEndsWithItsTransaction() throws IOException {
        try (RawClient client = RawClient.ready(port)) {
            client.query("BEGIN");
            client.send('P', "s", "SELECT n FROM big.numbers WHERE n < $1 ORDER BY n", NONE)
                    .send('D', 'S', "s")
                    .send('B', "p", "s", NONE, ONE, 1, '3', NONE)
                    .send('E', "p", 2)
                    .send('S');
            assertThat(client.replies()).isEqualTo("1 t:[20] T 2 D:0 D:1 s Z:T");
            assertThat(client.send('E', "p", 2).send('S').replies()).isEqualTo("D:2 C:SELECT 1 Z:T");
            client.query("COMMIT");
            assertThat(client.send('E', "p", 0).send('S').replies()).isEqualTo("E:34000 Z:I");
            assertThat(client.send('P', "s", "SELECT 1", NONE).send('S').replies())
                    .isEqualTo("E:42P05 Z:I");
            assertThat(client.send('C', 'S', "s")
                            .send('B', "", "s", NONE, NONE, NONE)
                            .send('S')
                            .replies())
                    .isEqualTo("3 E:26000 Z:I");
        }
    }

    @Test
    void aPipelineSkipsFromAFailureToItsSync() throws IOException {
        try (RawClient client = RawClient.ready(port)) {
            for (String step : List.of("SELECT 1", "SELECT nope", "SELECT 3", "SYNC", "SELECT 4", "", "SYNC")) {
                if (step.equals("SYNC")) {
                    client.send('S');
                } else {
                    client.send('P', "", step, NONE)
                            .send('B', "", "", NONE, NONE, NONE)
                            .send('E', "", 0);
                }
            }
            assertThat(client.replies()).isEqualTo("1 2 D:1 C:SELECT 1 1 2 E:42703@8 Z:I");
            assertThat(client.replies()).isEqualTo("1 2 D:4 C:SELECT 1 1 2 I Z:I");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1 FROM h2.ticks WHERE price > $2 AND t < $1 LIMIT $3         | [1114, 1700, 20]
            SELECT 1 FROM h2.ticks WHERE id = ANY($1) AND ticker LIKE $2        | [1007, 25]
            SELECT moment - $1, moment + $2::interval, $3::uuid FROM big.odd    | [1184, 1186, 2950]
            """)
    void parametersTakeTheTypesOfTheirPlaces(String query, String oids) throws IOException {
        try (RawClient client = RawClient.ready(port)) {
            assertThat(client.send('P', "", query, NONE)
                            .send('D', 'S', "")
                            .send('S')
                            .replies())
                    .isEqualTo("1 t:" + oids + " T Z:I");
        }
    }

    @Test
    void aBadValueEndsOnlyItsStatement() throws IOException {
        try (RawClient client = RawClient.ready(port)) {
            client.send('P', "s", "SELECT $1", ONE, 23).send('S').replies();
            assertThat(client.send('B', "", "s", ONE, ONE, ONE, 2, ONE, NONE)
                            .send('S')
                            .replies())
                    .isEqualTo("E:22P03 Z:I");
            assertThat(client.send('B', "", "s", NONE, ONE, 3, '1', '.', '5', NONE)
                            .send('S')
                            .replies())
                    .isEqualTo("E:22P02 Z:I");
            assertThat(client.send('Q', new byte[] {(byte) 0xFF, 0}).replies()).isEqualTo("E:22021 Z:I");
            assertThat(client.query("SELECT 1")).isEqualTo("T D:1 C:SELECT 1 Z:I");
        }
    }

    @Test
    void aNewerClientIsTalkedDownAndEncryptionDeclined() throws IOException {
        try (RawClient client = new RawClient(port)) {
            assertThat(client.send(Message.STARTUP, 80_877_104).letter()).isEqualTo('N');
            assertThat(client.send(Message.STARTUP, 80_877_103).letter()).isEqualTo('N');
            assertThat(client.send(
                                    Message.STARTUP,
                                    RawClient.VERSION + 2,
                                    "user",
                                    "x",
                                    "_pq_.new",
                                    "on",
                                    "options",
                                    "-c pushdown=never --application-name=a\\ b",
                                    "")
                            .replies())
                    .startsWith("v:" + RawClient.VERSION + " R:0 K S:application_name=a b ")
                    .endsWith("Z:I");
            assertThat(client.query("SHOW pushdown")).contains("D:never");
        }
    }

    static Stream<Arguments> violations() {
        return Stream.of(
                Arguments.of(false, Ints.toByteArray(10_001), "E:08P01!"),
                Arguments.of(false, RawClient.message(Message.STARTUP, 2 << 16), "E:0A000!"),
                Arguments.of(
                        false,
                        RawClient.message(Message.STARTUP, RawClient.VERSION, "database", "postgres", ""),
                        "R:0 E:3D000!"),
                Arguments.of(
                        false,
                        RawClient.message(Message.STARTUP, RawClient.VERSION, "replication", "true", ""),
                        "R:0 E:22023!"),
                Arguments.of(true, new byte[] {'Q', 1, 0, 0, 1}, "E:08P01!"),
                Arguments.of(true, new byte[] {'Q', 0, 0, 0, 3}, "E:08P01!"),
                Arguments.of(true, RawClient.message('Q', 'x'), "E:08P01!"),
                Arguments.of(true, RawClient.message('B', "", "", NONE, ONE, Integer.MAX_VALUE), "E:08P01!"),
                Arguments.of(true, RawClient.message('?'), "E:08P01!"));
    }

    @ParameterizedTest
    @MethodSource("violations")
    void aViolationEndsTheConnection(boolean afterLogin, byte[] bytes, String replies) throws IOException {
        try (RawClient client = afterLogin ? RawClient.ready(port) : new RawClient(port)) {
            assertThat(client.write(bytes).replies()).isEqualTo(replies);
        }
    }

    @Test
    void aClientThatNeverLogsInIsDropped() throws IOException {
        try (RawClient silent = new RawClient(port);
                RawClient slow = new RawClient(port)) {
            assertThat(slow.write(new byte[] {0, 0}).replies()).isEqualTo("E:57014!");
            assertThat(silent.replies()).isEmpty();
        }
    }

    /** {@code -Dmullion.test.fuzz=N} runs more seeds. */
    @Test
    void damagedMessagesMeetNoFaultOfOursAndHarmNoOtherClient() throws IOException {
        try (RawClient bystander = RawClient.ready(port)) {
            for (int seed = 0; seed < Integer.getInteger("mullion.test.fuzz", 600); seed++) {
                Random random = new Random(seed);
                PostgreSqlType type =
                        List.of(PostgreSqlType.values()).get(random.nextInt(PostgreSqlType.values().length));
                boolean array = random.nextBoolean();
                byte[] value = new byte[List.of(1, 2, 4, 8, 10, 16).get(random.nextInt(6))];
                IntStream.range(0, value.length)
                        .forEach(at -> value[at] = (byte) (random.nextBoolean() ? 0 : random.nextInt()));
                byte[] bound = array
                        ? Arrays.copyOfRange(
                                RawClient.message(Message.STARTUP, 1, 0, type.oid(), 1, 1, value.length, value),
                                4,
                                28 + value.length)
                        : value;
                byte[] bytes = Bytes.concat(
                        RawClient.message(Message.STARTUP, RawClient.VERSION, "user", "x", ""),
                        RawClient.message('P', "s", "SELECT $1", ONE, array ? type.arrayOid() : type.oid()),
                        RawClient.message(
                                'B',
                                "p",
                                "s",
                                ONE,
                                (short) Math.min(1, random.nextInt(4)),
                                ONE,
                                bound.length,
                                bound,
                                ONE,
                                (short) random.nextInt(2)),
                        RawClient.message('D', 'P', "p"),
                        RawClient.message('E', "p", 1),
                        RawClient.message('C', 'S', "s"),
                        RawClient.message('S'),
                        RawClient.message(
                                'Q', "BEGIN; DECLARE c CURSOR FOR SELECT 1; FETCH c; COPY (SELECT 2) TO STDOUT CSV"),
                        RawClient.message('X'));
                for (int damage = random.nextInt(3); damage > 0; damage--) {
                    bytes[1 + random.nextInt(bytes.length - 1)] =
                            (byte) (random.nextBoolean() ? random.nextInt(5) - 1 : random.nextInt());
                }
                try (RawClient client = new RawClient(port)) {
                    assertThat(client.write(bytes).rest())
                            .as("seed %d", seed)
                            .doesNotContain("[INTERNAL]", "[OUT_OF_MEMORY]");
                }
            }
            assertThat(bystander.query("SELECT count(*) FROM lite.names WHERE false"))
                    .isEqualTo("T D:0 C:SELECT 1 Z:I");
        }
    }
}
