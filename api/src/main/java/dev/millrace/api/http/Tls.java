package dev.millrace.api.http;

import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/**
 * How connections are encrypted.
 *
 * @param clientCertificates whether to ask for one; the context says whose are trusted
 */
public record Tls(SSLContext context, boolean clientCertificates) {
    ServerConnector connector(Server server, HttpConfiguration http) {
        var factory = new SslContextFactory.Server();
        factory.setSslContext(context);
        factory.setWantClientAuth(clientCertificates);
        var customizer = new SecureRequestCustomizer();
        // Clients check the certificate's names. A health probe calls by address, and must get through.
        customizer.setSniHostCheck(false);
        http.addCustomizer(customizer);
        return new ServerConnector(server, factory, new HttpConnectionFactory(http));
    }
}
