package dev.millrace.pools.tls;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.Certificate;
import java.time.Instant;
import java.util.Date;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A class of its own, so that a server on loopback does not spend its start on checking Bouncy Castle's signed JARs. */
final class SelfSigned {
    /** X.509's value for a certificate that does not expire. */
    private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

    private SelfSigned() {}

    @SuppressWarnings("JavaUtilDate") // The builder takes nothing else.
    static Certificate certificate(KeyPair keys) throws GeneralSecurityException {
        var name = new X500Principal("CN=Millrace");
        var content = new JcaX509v3CertificateBuilder(
                name, BigInteger.ONE, Date.from(Instant.EPOCH), Date.from(NEVER), name, keys.getPublic());
        try {
            return new JcaX509CertificateConverter()
                    .getCertificate(
                            content.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException(e);
        }
    }
}
