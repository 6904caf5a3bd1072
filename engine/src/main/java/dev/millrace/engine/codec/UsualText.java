package dev.millrace.engine.codec;

import org.apache.flink.shaded.guava33.com.google.common.base.Utf8;

/** UTF-8 whose characters lie below U+E000. Up to there each is one char in Java, and chars and bytes sort alike. */
final class UsualText {
    private static final int FIRST_BYTE_OF_E000 = 0xEE;

    private UsualText() {}

    static boolean is(byte[] bytes, int start, int length) {
        for (int i = start; i < start + length; i++) {
            if (Byte.toUnsignedInt(bytes[i]) >= FIRST_BYTE_OF_E000) {
                return false;
            }
        }
        return Utf8.isWellFormed(bytes, start, length);
    }
}
