package dev.millrace.artifacts;

import java.net.URI;
import java.util.Optional;

/**
 * How to reach an S3-compatible store. What is empty is found as the AWS SDK finds it.
 *
 * @param pathStyle whether the bucket is named in the path, and not in the host name
 */
public record S3Settings(Optional<URI> endpoint, Optional<String> region, boolean pathStyle, Optional<Keys> keys) {
    public record Keys(String accessKey, String secretKey) {
        @Override
        public String toString() {
            return accessKey;
        }
    }
}
