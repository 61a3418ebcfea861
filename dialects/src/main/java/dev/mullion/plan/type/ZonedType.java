package dev.mullion.plan.type;

import java.time.ZoneId;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** The type of instants that a query has put in a zone of their own. Only binding tells it from {@link Types#INSTANT}. */
final class ZonedType extends RelDataTypeImpl {
    private final ZoneId zone;

    ZonedType(ZoneId zone) {
        this.zone = zone;
        computeDigest();
    }

    ZoneId zone() {
        return zone;
    }

    @Override
    public boolean isNullable() {
        return true;
    }

    @Override
    public SqlTypeName getSqlTypeName() {
        return SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append("TIMESTAMP IN ").append(zone);
    }
}
