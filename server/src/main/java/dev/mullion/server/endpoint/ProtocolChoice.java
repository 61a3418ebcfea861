package dev.mullion.server.endpoint;

import dev.mullion.server.postgres.PostgresProtocol;
import java.nio.ByteBuffer;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.DetectorConnectionFactory;

/** Chooses a socket's protocol by its first byte. One that sends none has no more time than a login has. */
final class ProtocolChoice extends DetectorConnectionFactory {
    ProtocolChoice(PostgresProtocol postgres) {
        super(postgres);
    }

    @Override
    public Connection newConnection(Connector connector, EndPoint endPoint) {
        endPoint.setIdleTimeout(PostgresProtocol.LOGIN_TIME.toMillis());
        return super.newConnection(connector, endPoint);
    }

    @Override
    protected void nextProtocol(Connector connector, EndPoint endPoint, ByteBuffer first) {
        endPoint.setIdleTimeout(connector.getIdleTimeout());
        super.nextProtocol(connector, endPoint, first);
    }
}
