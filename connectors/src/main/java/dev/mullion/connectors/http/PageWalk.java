package dev.mullion.connectors.http;

import com.google.common.hash.HashCode;
import dev.mullion.connectors.config.HttpConfig.Paging;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.file.format.Cell;
import dev.mullion.connectors.file.format.RecordReader;
import dev.mullion.connectors.file.format.Row;
import dev.mullion.connectors.file.table.TablePart;
import dev.mullion.connectors.file.value.Survey;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** One walk through all the pages of a table. */
final class PageWalk {
    /** Where OData, HAL, JSON:API and FHIR put the next page's URL. */
    private static final List<String> STANDARD_LINKS = List.of(
            "@odata.nextLink",
            "@nextLink",
            "odata.nextLink",
            "d.__next",
            "_links.next.href",
            "links.next",
            "links.next.href",
            "link.next");

    private final PageFetcher fetcher;
    private final HttpAddress first;
    private final TableConfig config;
    private final QueryScope scope;
    private final Paging paging;
    private final List<TablePart> parts = new ArrayList<>();
    private final Set<HttpAddress> asked = new HashSet<>();
    private final Set<HashCode> bodies = new HashSet<>();
    private long bytes;
    private long records;

    private PageWalk(PageFetcher fetcher, HttpAddress first, TableConfig config, QueryScope scope) {
        this.fetcher = fetcher;
        this.first = first;
        this.config = config;
        this.scope = scope;
        this.paging = config.http().paging();
    }

    /** Every page; there is at least one. Fails if any does. */
    static List<TablePart> fetch(PageFetcher fetcher, HttpAddress first, TableConfig config, QueryScope scope) {
        PageWalk pages = new PageWalk(fetcher, first, config, scope);
        Optional<HttpAddress> next =
                Optional.of(pages.paging instanceof Paging.Counted counted ? pages.counted(counted) : first);
        while (next.isPresent()) {
            next = pages.add(next.get());
        }
        return pages.parts;
    }

    /** Fetches a page, and says where the next is. */
    private Optional<HttpAddress> add(HttpAddress address) {
        if (parts.size() == config.http().maxPages()) {
            throw ErrorCode.LIMIT_EXCEEDED.error(first + " has more than " + parts.size() + " pages (max_pages)");
        }
        if (!asked.add(address)) {
            throw PageFetcher.failed(address, "is named as the next page a second time, so the pages go in a loop");
        }
        long room = config.http().maxBytes() - bytes;
        Page page = fetcher.get(address, room);
        bytes += page.unpackedSize(room);
        if (bytes > config.http().maxBytes()) {
            throw fetcher.tooLarge(address);
        }
        Survey survey = Survey.of(page, config.file(), scope);
        if (!parts.isEmpty()
                && survey.findings().layout().getClass()
                        != parts.get(0).survey().findings().layout().getClass()) {
            throw PageFetcher.failed(address, "is in another format than the first page");
        }
        parts.add(new TablePart(page, survey));
        long found = survey.records() + survey.skipped();
        // With no path to them, the records stand in one of the page's arrays.
        records += config.file().records().isEmpty() && found == 1 && paging instanceof Paging.Link
                ? Math.max(1, page.envelope().longestArray())
                : found;
        return next(page, found == 0);
    }

    private Optional<HttpAddress> next(Page page, boolean empty) {
        if (paging instanceof Paging.Counted counted) {
            if (!empty && !bodies.add(page.body().digest())) {
                throw PageFetcher.failed(
                        page.address(),
                        "repeats an earlier page; check that the service pages by a parameter named "
                                + counted.parameter());
            }
            // A short page is not the last: services cap the size that is asked for.
            return empty ? Optional.empty() : Optional.of(counted(counted));
        }
        if (paging instanceof Paging.Cursor cursor) {
            // Some services hand back the same cursor once there is nothing after it.
            return pointer(page, cursor.field())
                    .map(value -> first.with(cursor.parameter(), value))
                    .filter(address -> !(empty && address.equals(page.address())));
        }
        if (paging instanceof Paging.Key key) {
            Optional<HttpAddress> after =
                    empty ? Optional.empty() : Optional.of(first.with(key.parameter(), lastKey(page, key.field())));
            if (after.filter(asked::contains).isPresent()) {
                throw PageFetcher.failed(
                        page.address(),
                        "ends with the key that it was asked to follow; check that the service pages by a parameter named "
                                + key.parameter());
            }
            return after;
        }
        if (paging instanceof Paging.Next next) {
            return pointer(page, next.field()).map(link -> PageFetcher.follow(page.address(), link));
        }
        if (paging instanceof Paging.None) {
            return Optional.empty();
        }
        Optional<String> link = page.nextLink();
        if (link.isEmpty()) {
            PageEnvelope envelope = page.envelope();
            link = STANDARD_LINKS.stream()
                    .flatMap(field -> envelope.field(field).stream())
                    .filter(target -> !target.isEmpty() && envelope.longestArray() >= 0)
                    .findFirst();
            if (link.isEmpty()) {
                requireLast(page, envelope, "names no next page in a standard way, but ");
            }
        }
        return link.map(target -> PageFetcher.follow(page.address(), target));
    }

    private HttpAddress counted(Paging.Counted counted) {
        return first.with(
                counted.parameter(), Long.toString(counted.start() + (counted.byPage() ? parts.size() : records)));
    }

    /** A last page may leave the field out. So does a first one when the config misspells it. */
    private Optional<String> pointer(Page page, String field) {
        PageEnvelope envelope = page.envelope();
        Optional<String> value = envelope.field(field);
        if (value.isEmpty() && parts.size() == 1) {
            requireLast(page, envelope, "has no field " + field + ", and ");
        }
        return value.filter(text -> !text.isEmpty());
    }

    private void requireLast(Page page, PageEnvelope envelope, String lead) {
        new SignsOfMore(records, parts.size()).in(envelope, page.headers()).ifPresent(sign -> {
            throw ErrorCode.CONFIG.error(page.address() + " " + lead + sign + ", or {type: none} if one page is meant");
        });
    }

    private String lastKey(Page page, String field) {
        Optional<String> key = Optional.empty();
        try (RecordReader reader = new RecordReader(page, config.file())) {
            for (Row row = new Row(); reader.next(row); ) {
                key = IntStream.range(0, row.size())
                        .mapToObj(row::cell)
                        .filter(cell -> cell.name().equals(field) && cell.token() != Cell.Token.NULL)
                        .map(Cell::text)
                        .findFirst();
            }
        }
        return key.orElseThrow(
                () -> PageFetcher.failed(page.address(), "ends with a record that has no " + field + " to page by"));
    }
}
