package dev.millrace.api.list;

import com.google.common.base.CharMatcher;
import dev.millrace.api.http.Query;
import dev.millrace.schemas.Refusal;
import java.util.ArrayList;
import java.util.List;

/**
 * One term of a filter, in the syntax of Kubernetes label selectors.
 *
 * @param values those that the key may have, or must not have if negated; none means any value
 */
record FilterTerm(String key, boolean negated, List<String> values) {
    static List<FilterTerm> parse(String filter) {
        return new Parser(filter).terms();
    }

    private static final class Parser {
        private static final CharMatcher KEY_END = CharMatcher.anyOf(",()=!").or(CharMatcher.whitespace());
        private static final CharMatcher VALUE_END = CharMatcher.anyOf(",()=");

        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        List<FilterTerm> terms() {
            List<FilterTerm> terms = new ArrayList<>();
            do {
                terms.add(term());
            } while (skip(","));
            if (at < text.length()) {
                throw expected("=, !=, in, notin or a comma");
            }
            return terms;
        }

        private FilterTerm term() {
            boolean absent = skip("!");
            skipSpaces();
            String key = upTo(KEY_END);
            if (key.isEmpty()) {
                throw expected("a field such as name or labels.team");
            }
            if (absent) {
                return new FilterTerm(key, true, List.of());
            }
            boolean unequal = skip("!=");
            if (unequal || skip("==") || skip("=")) {
                return new FilterTerm(key, unequal, List.of(upTo(VALUE_END)));
            }
            boolean outside = skip("notin");
            return new FilterTerm(key, outside, outside || skip("in") ? set() : List.of());
        }

        private List<String> set() {
            if (!skip("(")) {
                throw expected("(");
            }
            List<String> values = new ArrayList<>();
            do {
                values.add(upTo(VALUE_END));
            } while (skip(","));
            if (!skip(")")) {
                throw expected(")");
            }
            return values;
        }

        private String upTo(CharMatcher end) {
            int start = at;
            int found = end.indexIn(text, at);
            at = found < 0 ? text.length() : found;
            return text.substring(start, at).strip();
        }

        private boolean skip(String token) {
            skipSpaces();
            boolean found = text.regionMatches(true, at, token, 0, token.length());
            at += found ? token.length() : 0;
            return found;
        }

        private void skipSpaces() {
            while (at < text.length() && CharMatcher.whitespace().matches(text.charAt(at))) {
                at++;
            }
        }

        private Refusal expected(String what) {
            return Query.refused("filter", "needs %s at character %d".formatted(what, at + 1));
        }
    }
}
