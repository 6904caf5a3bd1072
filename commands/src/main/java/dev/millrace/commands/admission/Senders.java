package dev.millrace.commands.admission;

import static dev.millrace.schemas.command.ErrorCode.FORBIDDEN;

import dev.millrace.projections.LogState;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.administration.AddKey;
import dev.millrace.schemas.administration.DeleteSecret;
import dev.millrace.schemas.administration.GrantRole;
import dev.millrace.schemas.administration.IssueToken;
import dev.millrace.schemas.administration.PutSecret;
import dev.millrace.schemas.administration.RevokeRole;
import dev.millrace.schemas.administration.RevokeToken;
import dev.millrace.schemas.catalog.Actor;
import dev.millrace.schemas.catalog.Grant;
import dev.millrace.schemas.catalog.ObjectKind;
import dev.millrace.schemas.catalog.Origin;
import dev.millrace.schemas.request.DeleteComputePool;
import dev.millrace.schemas.request.DeleteEnvironment;
import dev.millrace.schemas.request.PutComputePool;
import dev.millrace.schemas.request.PutEnvironment;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;

/** Where each kind of request may be sent, and from where. */
public final class Senders {
    private static final Set<Class<?>> INSTALLATION_WIDE = Set.of(
            GrantRole.class,
            RevokeRole.class,
            IssueToken.class,
            RevokeToken.class,
            PutSecret.class,
            DeleteSecret.class,
            AddKey.class);
    private static final Set<Class<?>> ABOVE_DEVELOPERS =
            Set.of(PutEnvironment.class, DeleteEnvironment.class, PutComputePool.class, DeleteComputePool.class);

    private Senders() {}

    public static boolean addressesInstallation(String environment, SpecificRecord request) {
        return environment.equals(ObjectRefs.INSTALLATION) && INSTALLATION_WIDE.contains(request.getClass());
    }

    /** Once an installation has admins, writing to the public topic makes one a developer, and no more. */
    public static void check(Actor actor, SpecificRecord request, LogState state) {
        if (actor.getOrigin() == Origin.KAFKA
                && ABOVE_DEVELOPERS.contains(request.getClass())
                && !state.installation().list(ObjectKind.GRANT, Grant.class).isEmpty()) {
            throw new Refusal(
                    FORBIDDEN,
                    "%s needs an admin, and a direct producer counts as a developer. Send it over HTTP."
                            .formatted(request.getSchema().getName()));
        }
    }
}
