package dev.mullion.engine.session;

import com.google.common.collect.Maps;
import dev.mullion.engine.language.parse.ShowCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers SHOW of one setting, and SHOW ALL. */
final class ShowSettings implements CommandHandler<ShowCommand.Values> {
    @Override
    public Result run(ShowCommand.Values command, Caller caller, QueryScope scope) {
        List<List<@Nullable Object>> rows = Each.map(
                chosen(command, caller).entrySet(),
                setting -> command.name().isEmpty()
                        ? List.<@Nullable Object>of(setting.getKey(), setting.getValue())
                        : List.<@Nullable Object>of(setting.getValue()));
        return Result.Rows.of(columns(command, caller), rows, caller.settings().timeZone());
    }

    @Override
    public List<ResultColumn> columns(ShowCommand.Values command, Caller caller) {
        return Each.map(
                command.name().isEmpty()
                        ? List.of("name", "setting")
                        : chosen(command, caller).keySet(),
                label -> new ResultColumn(label, Types.TEXT));
    }

    private static Map<String, String> chosen(ShowCommand.Values command, Caller caller) {
        Map<String, String> all = caller.settings().shown(caller.user());
        if (!command.name().isEmpty() && !all.containsKey(command.name())) {
            throw Settings.unknown(command.name()).at(command.position());
        }
        return Maps.filterKeys(all, key -> command.name().isEmpty() || key.equalsIgnoreCase(command.name()));
    }
}
