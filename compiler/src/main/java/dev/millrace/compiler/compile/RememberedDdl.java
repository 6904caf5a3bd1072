package dev.millrace.compiler.compile;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.millrace.calls.Channel;
import dev.millrace.calls.planner.ClientProperties;
import dev.millrace.calls.planner.PlanStatement;
import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.compiler.planner.Planner;
import dev.millrace.schemas.Binary;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;

/**
 * Spares the planner the DDL that it has planned before, as it has most of a project's. An answer is used again only if each
 * question that led to it gets the same reply. Nothing is kept of a plan that was told a secret or a login.
 */
final class RememberedDdl {
    private static final long MOST_BYTES = 32 << 20;

    private record Known(SpecificRecord answer, Map<SpecificRecord, SpecificRecord> told) {}

    private final Cache<PlanStatement, Known> known = CacheBuilder.newBuilder()
            .maximumWeight(MOST_BYTES)
            .<PlanStatement, Known>weigher(
                    (request, plan) -> Stream.concat(Stream.of(request, plan.answer()), plan.told().values().stream())
                            .mapToInt(part -> Binary.encode(part).length)
                            .sum())
            .build();

    SpecificRecord plan(Planner planner, PlanStatement request, CatalogAnswers catalog) {
        Known earlier = known.getIfPresent(request);
        if (earlier != null && repliesAlike(earlier, catalog)) {
            return earlier.answer();
        }
        Map<SpecificRecord, SpecificRecord> told = Collections.synchronizedMap(new LinkedHashMap<>());
        SpecificRecord answer = planner.call(request, question -> {
            SpecificRecord reply = catalog.answer(question);
            told.put(question, reply);
            return reply;
        });
        if (answer instanceof PlannedChange
                && !catalog.openedSecrets()
                && told.values().stream().noneMatch(ClientProperties.class::isInstance)) {
            known.put(request, new Known(answer, told));
        }
        return answer;
    }

    /** In the order of asking, so that nothing is read which the planner would not have read. */
    private static boolean repliesAlike(Known earlier, Channel.Handler catalog) {
        try {
            for (var entry : earlier.told().entrySet()) {
                if (!catalog.answer(entry.getKey()).equals(entry.getValue())) {
                    return false;
                }
            }
            return true;
        } catch (Exception plannerWillSayWhy) {
            return false;
        }
    }
}
