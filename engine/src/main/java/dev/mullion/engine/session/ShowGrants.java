package dev.mullion.engine.session;

import com.google.common.base.Strings;
import dev.mullion.engine.access.Role;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.ShowCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers SHOW GRANTS. Only an admin is told of another user's, or of the columns that are hidden. */
record ShowGrants(Engine engine) implements CommandHandler<ShowCommand.Grants> {
    private static final List<ResultColumn> COLUMNS = Stream.of("role", "kind", "object", "expression")
            .map(label -> new ResultColumn(label, Types.TEXT))
            .toList();

    @Override
    public Result run(ShowCommand.Grants command, Caller caller, QueryScope scope) {
        User user = command.user().map(name -> named(name, caller.user())).orElse(caller.user());
        List<List<@Nullable Object>> rows = new ArrayList<>();
        if (user.admin()) {
            rows.add(row("", "admin", "", ""));
        }
        for (Role role : user.roles()) {
            role.grants().forEach(grant -> rows.add(row(role.name(), "sources", grant.toString(), "")));
            role.policies().stream()
                    .filter(policy ->
                            caller.user().admin() || !policy.expression().isEmpty())
                    .forEach(policy -> rows.add(row(role.name(), policy.kind(), policy.target(), policy.expression())));
            role.writes().forEach(grant -> rows.add(row(role.name(), "writes", grant.toString(), "")));
        }
        return Result.Rows.of(COLUMNS, rows, caller.settings().timeZone());
    }

    @Override
    public List<ResultColumn> columns(ShowCommand.Grants command, Caller caller) {
        return COLUMNS;
    }

    private User named(Name name, User asker) {
        if (name.text().equals(asker.name())) {
            return asker;
        }
        asker.requireAdmin("see another user's grants");
        return engine.user(name.text()).orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error("there is no user " + name));
    }

    private static List<@Nullable Object> row(String... values) {
        return Each.<String, @Nullable Object>map(List.of(values), Strings::emptyToNull);
    }
}
