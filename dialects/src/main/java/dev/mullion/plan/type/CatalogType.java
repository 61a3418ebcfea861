package dev.mullion.plan.type;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A type of PostgreSQL's catalog. Its values are integers or text, and only binding and a client can tell it from those.
 */
public final class CatalogType extends RelDataTypeImpl {
    public static final RelDataType OID = new CatalogType("oid", SqlTypeName.INTEGER);
    public static final RelDataType REGCLASS = new CatalogType("regclass", SqlTypeName.INTEGER);
    public static final RelDataType REGTYPE = new CatalogType("regtype", SqlTypeName.INTEGER);
    public static final RelDataType REGNAMESPACE = new CatalogType("regnamespace", SqlTypeName.INTEGER);
    public static final RelDataType REGPROC = new CatalogType("regproc", SqlTypeName.INTEGER);

    /** {@code "char"}, in which the catalog keeps codes of one letter. */
    public static final RelDataType CODE = new CatalogType("\"char\"", SqlTypeName.VARCHAR);

    /** {@code int2vector} and {@code oidvector}: an array that counts from 0, and whose text has spaces between its elements. */
    public static final RelDataType VECTOR = Types.array(new CatalogType("vector", SqlTypeName.INTEGER));

    /** A vector as a client gets it. */
    public static final RelDataType VECTOR_TEXT = new CatalogType("int2vector", SqlTypeName.VARCHAR);

    private static final List<RelDataType> REFERENCES = List.of(REGCLASS, REGTYPE, REGNAMESPACE, REGPROC);

    private final String name;
    private final SqlTypeName carried;

    private CatalogType(String name, SqlTypeName carried) {
        this.name = name;
        this.carried = carried;
        computeDigest();
    }

    /** Whether a value is the OID of an object, and its text that object's name. */
    public static boolean isReference(RelDataType type) {
        return type instanceof CatalogType && REFERENCES.contains(type);
    }

    @Override
    public boolean isNullable() {
        return true;
    }

    @Override
    public SqlTypeName getSqlTypeName() {
        return carried;
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append(name);
    }
}
