package dev.mullion.connectors.jdbc.driver;

import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Lets several connections read one table as of one moment, each a share of its rows. */
public interface Snapshots {
    /** Whether a share can be a stretch of the table's storage, without each connection reading all of it. */
    boolean sharesByPlace(Version version);

    /** Names the snapshot of the transaction that the connection has begun. */
    String name(Connection connection) throws SQLException;

    /** Begins a transaction on the snapshot of one that is still open. */
    void adopt(Connection connection, String snapshot) throws SQLException;

    /** Begins a transaction, and names its snapshot; absent if the table has rows that a snapshot does not hold still. */
    Optional<String> export(Connection connection, SqlTable table) throws SQLException;

    /** As {@link #adopt}, to read a share. Fails rather than wait for a lock. */
    void join(Connection connection, SqlTable table, String snapshot) throws SQLException;

    /** A share's key, read so that the source tells its values apart most cheaply, though no index then serves it. */
    StoredColumn unindexed(StoredColumn key);

    /**
     * So many conditions that every row meets exactly one.
     *
     * @param key a column whose equal values must meet the same one
     */
    List<String> shares(Connection connection, SqlTable table, Optional<StoredColumn> key, int count)
            throws SQLException;
}
