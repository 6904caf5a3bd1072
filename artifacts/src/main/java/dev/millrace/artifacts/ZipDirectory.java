package dev.millrace.artifacts;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.ZipException;

/** Finds the size of a ZIP file's directory, all of which {@link java.util.zip.ZipFile} would take into the heap. */
final class ZipDirectory {
    private static final int END_SIGNATURE = 0x06054b50;
    private static final int END_BYTES = 22;
    private static final int END_SIZE_FIELD = 12;
    private static final int ZIP64_END_SIGNATURE = 0x06064b50;
    private static final int ZIP64_END_AND_LOCATOR_BYTES = 76;
    private static final int ZIP64_END_SIZE_FIELD = 40;
    private static final int MAX_COMMENT_BYTES = 0xffff;

    private ZipDirectory() {}

    static long size(Path file) throws IOException {
        ByteBuffer tail = tail(file);
        for (int end = tail.limit() - END_BYTES; end >= 0; end--) {
            if (tail.getInt(end) == END_SIGNATURE) {
                int zip64End = end - ZIP64_END_AND_LOCATOR_BYTES;
                return zip64End >= 0 && tail.getInt(zip64End) == ZIP64_END_SIGNATURE
                        ? tail.getLong(zip64End + ZIP64_END_SIZE_FIELD)
                        : Integer.toUnsignedLong(tail.getInt(end + END_SIZE_FIELD));
            }
        }
        throw new ZipException("it has no ZIP directory, so it is another kind of file or was cut short");
    }

    private static ByteBuffer tail(Path file) throws IOException {
        try (var channel = FileChannel.open(file)) {
            int length = (int) Math.min(channel.size(), ZIP64_END_AND_LOCATOR_BYTES + END_BYTES + MAX_COMMENT_BYTES);
            ByteBuffer tail = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
            channel.read(tail, channel.size() - length);
            return tail.flip();
        }
    }
}
