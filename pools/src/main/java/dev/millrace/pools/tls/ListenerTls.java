package dev.millrace.pools.tls;

import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * A key that never leaves this process's memory, and its self-signed certificate. Callers are handed the certificate
 * and trust no other, so there is no authority to set up and nothing to renew.
 */
public final class ListenerTls {
    static final String PROTOCOL = "TLSv1.3";

    private static final char[] NO_PASSWORD = {};
    private static final Supplier<ListenerTls> OWN = Suppliers.memoize(ListenerTls::new);

    private final String certificate;
    private final SSLContext context;

    private ListenerTls() {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair keys = generator.generateKeyPair();
            Certificate signed = SelfSigned.certificate(keys);
            certificate = Base64.getEncoder().encodeToString(signed.getEncoded());

            var store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("own", keys.getPrivate(), NO_PASSWORD, new Certificate[] {signed});
            var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(store, NO_PASSWORD);
            context = SSLContext.getInstance(PROTOCOL);
            context.init(managers.getKeyManagers(), null, null);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Cannot make a TLS key", e);
        }
    }

    /** Empty for a loopback address. A name is never taken for one, since it may lead elsewhere on the caller's machine. */
    public static Optional<ListenerTls> forCallersOf(String host) {
        return isNeededAt(host) ? Optional.of(OWN.get()) : Optional.empty();
    }

    public static boolean isNeededAt(String host) {
        return !(InetAddresses.isInetAddress(host)
                && InetAddresses.forString(host).isLoopbackAddress());
    }

    /** DER, in Base64. */
    public String certificate() {
        return certificate;
    }

    /** The server's side of TLS over the socket. Close the socket itself: closing TLS waits for a blocked writer. */
    public Socket accept(Socket socket) throws IOException {
        var tls = (SSLSocket) context.getSocketFactory().createSocket(socket, null, true);
        tls.setEnabledProtocols(new String[] {PROTOCOL});
        return tls;
    }
}
