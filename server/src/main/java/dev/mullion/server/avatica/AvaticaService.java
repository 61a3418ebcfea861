package dev.mullion.server.avatica;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.rel.type.RelDataType;
import org.eclipse.jetty.server.Response;

/** Answers each request of Avatica's protocol. */
final class AvaticaService implements Service {
    private static final long NO_UPDATE_COUNT = -1;

    private final ConnectionAccess connections;
    private final Executor workers;
    private final Serialization wire;
    private RpcMetadataResponse server = new RpcMetadataResponse("mullion");

    AvaticaService(ConnectionAccess connections, Executor workers, Serialization wire) {
        this.connections = connections;
        this.workers = workers;
        this.wire = wire;
    }

    @Override
    public void setRpcMetadata(RpcMetadataResponse server) {
        this.server = server;
    }

    @Override
    public OpenConnectionResponse apply(OpenConnectionRequest request) {
        connections.open(request.connectionId, Objects.requireNonNullElse(request.info, Map.of()));
        return new OpenConnectionResponse(server);
    }

    @Override
    public CloseConnectionResponse apply(CloseConnectionRequest request) {
        connections
                .find(request.connectionId)
                .ifPresent(connection -> connection.client().close());
        return new CloseConnectionResponse(server);
    }

    @Override
    public ConnectionSyncResponse apply(ConnectionSyncRequest request) {
        return new ConnectionSyncResponse(
                connections.get(request.connectionId).state().sync(request.connProps), server);
    }

    @Override
    public CommitResponse apply(CommitRequest request) {
        connections.get(request.connectionId);
        return emptyResponse("commit", CommitResponse.class);
    }

    @Override
    public RollbackResponse apply(RollbackRequest request) {
        connections.get(request.connectionId);
        return emptyResponse("rollback", RollbackResponse.class);
    }

    @Override
    public CreateStatementResponse apply(CreateStatementRequest request) {
        int id = connections.get(request.connectionId).add(null);
        return new CreateStatementResponse(request.connectionId, id, server);
    }

    @Override
    public CloseStatementResponse apply(CloseStatementRequest request) {
        connections.find(request.connectionId).ifPresent(connection -> connection.closeStatement(request.statementId));
        return new CloseStatementResponse(server);
    }

    @Override
    public PrepareResponse apply(PrepareRequest request) {
        DriverConnection connection = connections.get(request.connectionId);
        String script = Objects.requireNonNullElse(request.sql, "");
        Signature found = connection.client().prepare(script);
        int id = connection.add(new DriverStatement.Prepared(script, found.parameters(), request.maxRowCount));
        Meta.Signature signature = signature(script, found, "");
        return new PrepareResponse(new Meta.StatementHandle(request.connectionId, id, signature), server);
    }

    @Override
    public ExecuteResponse apply(ExecuteRequest request) {
        Meta.StatementHandle handle = request.statementHandle;
        if (handle == null) {
            throw Codec.notAvatica();
        }
        DriverStatement.Prepared prepared =
                connections.get(handle.connectionId).statement(handle.id).prepared();
        List<Object> values = Parameters.decode(request.parameterValues);
        return execute(
                handle.connectionId,
                handle.id,
                new DriverStatement.Execution(prepared.script(), values, prepared.maxRows()),
                prepared.parameters());
    }

    @Override
    public ExecuteResponse apply(PrepareAndExecuteRequest request) {
        String script = Objects.requireNonNullElse(request.sql, "");
        return execute(
                request.connectionId,
                request.statementId,
                new DriverStatement.Execution(script, List.of(), request.maxRowCount),
                List.of());
    }

    @Override
    public FetchResponse apply(FetchRequest request) {
        FrameCursor cursor = connections
                .get(request.connectionId)
                .statement(request.statementId)
                .cursor();
        return new FetchResponse(cursor.fetch(request.offset, request.fetchMaxRowCount, wire), false, false, server);
    }

    /** Either answer would let the driver join the rows of two runs, or take half a result for the whole. */
    @Override
    public SyncResultsResponse apply(SyncResultsRequest request) {
        throw ErrorCode.PROTOCOL.error("a result cannot be resumed; run the query again");
    }

    @Override
    public ExecuteBatchResponse apply(PrepareAndExecuteBatchRequest request) {
        throw noBatches();
    }

    @Override
    public ExecuteBatchResponse apply(ExecuteBatchRequest request) {
        throw noBatches();
    }

    @Override
    public DatabasePropertyResponse apply(DatabasePropertyRequest request) {
        connections.get(request.connectionId);
        return new DatabasePropertyResponse(JdbcMetadata.properties(), server);
    }

    @Override
    public ResultSetResponse apply(CatalogsRequest request) {
        return list(request.connectionId, (metadata, scope) -> metadata.catalogs());
    }

    @Override
    public ResultSetResponse apply(SchemasRequest request) {
        return list(request.connectionId, (metadata, scope) -> metadata.schemas(request, scope));
    }

    @Override
    public ResultSetResponse apply(TablesRequest request) {
        return list(request.connectionId, (metadata, scope) -> metadata.tables(request, scope));
    }

    @Override
    public ResultSetResponse apply(ColumnsRequest request) {
        return list(request.connectionId, (metadata, scope) -> metadata.columns(request, scope));
    }

    @Override
    public ResultSetResponse apply(TableTypesRequest request) {
        return list(request.connectionId, (metadata, scope) -> JdbcMetadata.tableTypes());
    }

    @Override
    public ResultSetResponse apply(TypeInfoRequest request) {
        return list(request.connectionId, (metadata, scope) -> JdbcMetadata.typeInfo());
    }

    private ExecuteResponse execute(
            String connectionId, int id, DriverStatement.Execution execution, List<RelDataType> parameters) {
        DriverConnection connection = connections.get(connectionId);
        FrameCursor cursor = connection.statement(id).execute(execution, wire);
        ResultSetResponse result = new ResultSetResponse(
                connectionId,
                id,
                false,
                signature(
                        execution.script(),
                        new Signature(parameters, cursor.rows().columns()),
                        cursor.rows().plan() ? AvaticaProtocol.PLAN_TABLE : ""),
                wire != Serialization.JSON && Script.isLoneQuery(execution.script())
                        ? cursor.wholeIfQuick()
                        : Meta.Frame.MORE,
                NO_UPDATE_COUNT,
                server);
        return new ExecuteResponse(List.of(result), false, server);
    }

    /** A short listing is whole in its first frame, so its statement needs only an id. A long one is fetched like a result. */
    private ResultSetResponse list(String connectionId, BiFunction<JdbcMetadata, QueryScope, MetadataListing> lister) {
        DriverConnection connection = connections.get(connectionId);
        MetadataListing listing = lister.apply(
                new JdbcMetadata(connection.client().session(), workers),
                connection.client().newScope());
        Meta.Signature signature = signature("", new Signature(List.of(), listing.columns()), "", JdbcType::of);
        if (!listing.isLong() || wire == Serialization.TEXT) {
            Meta.Frame whole = new Meta.Frame(0, true, List.<Object>copyOf(listing.rows()));
            return new ResultSetResponse(
                    connectionId, connection.nextId(), true, signature, whole, NO_UPDATE_COUNT, server);
        }
        int id = connection.add(null);
        connection.statement(id).serve(listing.asResult(), wire);
        return new ResultSetResponse(connectionId, id, true, signature, Meta.Frame.MORE, NO_UPDATE_COUNT, server);
    }

    private Meta.Signature signature(String script, Signature signature, String table) {
        return signature(
                script,
                signature,
                table,
                wire == Serialization.TEXT && givesRows(signature) ? JdbcType::asText : JdbcType::of);
    }

    private static Meta.Signature signature(
            String script, Signature signature, String table, Function<RelDataType, JdbcType> types) {
        List<ColumnMetaData> columns = new ArrayList<>();
        for (ResultColumn column : signature.columns()) {
            JdbcType type = column.asText() ? JdbcType.asText(column.type()) : types.apply(column.type());
            columns.add(type.column(columns.size(), column.label(), table));
        }
        List<AvaticaParameter> parameters = new ArrayList<>();
        for (RelDataType type : signature.parameters()) {
            parameters.add(JdbcType.of(type).parameter(parameters.size()));
        }
        Meta.StatementType kind = givesRows(signature) ? Meta.StatementType.SELECT : Meta.StatementType.INSERT;
        return Meta.Signature.create(columns, script, parameters, Meta.CursorFactory.LIST, kind);
    }

    private static boolean givesRows(Signature signature) {
        return signature.columns().stream().anyMatch(column -> !DriverStatement.isUpdateCount(column));
    }

    /** These responses have no public constructor. */
    private static <T extends Response> T emptyResponse(String name, Class<T> type) {
        return JsonService.MAPPER.convertValue(Map.of("response", name), type);
    }

    private static MullionException noBatches() {
        return ErrorCode.UNSUPPORTED.error(
                "JDBC batches are for updates, which Mullion does not run; send a script instead");
    }
}
