package dev.millrace.api.list;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.function.Predicate;

/** A pattern in which * stands for any text. Matching never backtracks, however many stars there are. */
public final class Wildcard implements Predicate<String> {
    private final List<String> pieces;

    public Wildcard(String pattern) {
        this.pieces = Splitter.on('*').splitToList(pattern.replaceAll("\\*+", "*"));
    }

    @Override
    public boolean test(String text) {
        String first = pieces.get(0);
        if (pieces.size() == 1) {
            return text.equals(first);
        }
        if (!text.startsWith(first)) {
            return false;
        }
        int from = first.length();
        for (String piece : pieces.subList(1, pieces.size() - 1)) {
            int found = text.indexOf(piece, from);
            if (found < 0) {
                return false;
            }
            from = found + piece.length();
        }
        String last = pieces.get(pieces.size() - 1);
        return text.length() - last.length() >= from && text.endsWith(last);
    }
}
