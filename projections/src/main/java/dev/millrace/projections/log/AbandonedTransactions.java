package dev.millrace.projections.log;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A writer that dies or stalls in a transaction holds up its partitions' readers, and its successor, until Kafka's sweep
 * finds the transaction timed out, which takes up to 20 s. Aborting one is always safe, so we do not wait for that.
 */
final class AbandonedTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(AbandonedTransactions.class);

    /** Far longer than a live writer takes, and shorter than it takes Kafka to miss a dead one. */
    private static final Duration AGE = Duration.ofSeconds(5);

    private AbandonedTransactions() {}

    static void abort(Admin admin, String idPrefix) {
        var old = new ListTransactionsOptions()
                .filterStates(List.of(TransactionState.ONGOING))
                .filterOnDuration(AGE.toMillis());
        // Broker by broker, since one that does not answer must not hold up the rest.
        admin.listTransactions(old)
                .byBrokerId()
                .toCompletionStage()
                .thenAccept(brokers -> brokers.values()
                        .forEach(listed ->
                                listed.toCompletionStage().thenAccept(found -> fence(admin, found, idPrefix))));
    }

    private static void fence(Admin admin, Collection<TransactionListing> transactions, String idPrefix) {
        List<String> ids = transactions.stream()
                .map(TransactionListing::transactionalId)
                .filter(id -> id.startsWith(idPrefix))
                .toList();
        if (!ids.isEmpty()) {
            LOG.warn("Aborting the abandoned transactions of {}", ids);
            admin.fenceProducers(ids);
        }
    }
}
