package dev.millrace.pools.kubernetes;

import dev.millrace.pools.cluster.Blueprint;
import dev.millrace.pools.cluster.Site;
import java.util.List;
import java.util.Optional;

/** Which clusters the log wants on Kubernetes. */
public interface ClusterNeeds {
    /** All at which this instance looks after the clusters. Those of deleted environments count, since they may have some left. */
    List<Site> sites();

    /** Empty unless the site is this instance's, and the log can be read to its end. */
    Optional<SiteNeeds> at(Site site);

    /**
     * The clusters of one site.
     *
     * @param needed those of SHARED pools and of runs that are to go on, and those that inserts are to move to
     * @param draining those of other runs, which stay for as long as they are ready
     * @param standIns for each pool that is not suspended, the cluster that can look into its state folders
     */
    record SiteNeeds(List<Blueprint> needed, List<Blueprint> draining, List<Blueprint> standIns) {
        /** The blueprint itself if it is needed. Otherwise the pool's present one: the statement's, if it has one. */
        Optional<Blueprint> workerFor(Blueprint blueprint) {
            return needed.contains(blueprint)
                    ? Optional.of(blueprint)
                    : standIns.stream()
                            .filter(standIn -> standIn.poolUid().equals(blueprint.poolUid()))
                            .findFirst()
                            .map(standIn -> Optional.of(standIn.forStatement(blueprint.statementUid()))
                                    .filter(needed::contains)
                                    .orElse(standIn));
        }
    }
}
