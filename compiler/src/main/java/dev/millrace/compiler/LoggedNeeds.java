package dev.millrace.compiler;

import dev.millrace.pools.cluster.Blueprint;
import dev.millrace.pools.cluster.Site;
import dev.millrace.pools.kubernetes.ClusterNeeds;
import dev.millrace.projections.LogState;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.catalog.History;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.ComputePool;
import dev.millrace.schemas.catalog.Environment;
import dev.millrace.schemas.catalog.PoolType;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The clusters that the log wants on Kubernetes.
 *
 * @param mayActOn whether an environment is this instance's, and its state is whole
 */
record LoggedNeeds(LogState state, Placement placement, Predicate<String> mayActOn) implements ClusterNeeds {
    @Override
    public List<Site> sites() {
        return state.environmentNames().stream()
                .filter(name -> !name.equals(ObjectRefs.INSTALLATION))
                .filter(mayActOn)
                .flatMap(name -> everyEnvironmentIn(state.history(name)).stream())
                .flatMap(environment -> Site.of(environment).stream())
                .toList();
    }

    @Override
    public Optional<SiteNeeds> at(Site site) {
        Catalog catalog = state.catalog(site.environment());
        List<Blueprint> needed = new ArrayList<>();
        List<Blueprint> draining = new ArrayList<>();
        List<Blueprint> standIns = new ArrayList<>();
        Set<String> suspended = new HashSet<>();
        if (catalog.environment().flatMap(Site::of).filter(site::equals).isPresent()) {
            for (ComputePool pool : catalog.pools()) {
                if (pool.getSpec().getSuspended()) {
                    suspended.add(pool.getMetadata().getUid());
                    continue;
                }
                Blueprint.of(catalog, pool).ifPresent(blueprint -> {
                    standIns.add(blueprint);
                    if (pool.getSpec().getType() == PoolType.SHARED) {
                        needed.add(blueprint);
                    }
                });
            }
        }
        for (Statement statement : state.statements(site.environment()).unsettled()) {
            if (statement.getSeenRevision() > catalog.revision()) {
                return Optional.empty(); // The two stores are filled apart.
            }
            Optional.of(statement)
                    .filter(Lifecycle::isLive)
                    .flatMap(live -> placement.blueprintOf(live, Lifecycle.currentRun(live)))
                    // A pool is suspended only while it has no job, and launches none after that.
                    .filter(blueprint -> blueprint.site().equals(site) && !suspended.contains(blueprint.poolUid()))
                    .ifPresent((isToRun(statement) ? needed : draining)::add);
            placement
                    .destinationOf(statement)
                    .filter(blueprint -> blueprint.site().equals(site))
                    .ifPresent(needed::add);
        }
        return mayActOn.test(site.environment())
                ? Optional.of(new SiteNeeds(needed, draining, standIns))
                : Optional.empty();
    }

    /** A statement that is not compiled yet may need no job at all. */
    private static boolean isToRun(Statement statement) {
        return Lifecycle.currentRun(statement).getCompilation() != null
                && statement.getPhase() != Phase.DELETING
                && !statement.getSpec().getStopped()
                && !Lifecycle.mustFollowPool(statement);
    }

    /** Each that has had the name, as it last was. */
    private static List<Environment> everyEnvironmentIn(History history) {
        List<Environment> all = new ArrayList<>();
        for (long revision = history.revision(); revision > 0; revision--) {
            Optional<Environment> environment = history.at(revision).environment();
            if (environment.isPresent()) {
                all.add(environment.get());
                revision = environment.get().getCreatedRevision();
            }
        }
        return all;
    }
}
