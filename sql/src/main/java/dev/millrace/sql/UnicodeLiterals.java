package dev.millrace.sql;

import java.util.List;

/** Flink writes {@code 'é'} as {@code u&'\00e9'}, and that in turn as {@code _UTF16'é'}. The two mean the same. */
public final class UnicodeLiterals {
    private static final String CHARSET = "_UTF16";

    private UnicodeLiterals() {}

    /** With the first spelling throughout, so that SQL which Flink has written stays as it is when Flink writes it again. */
    public static String escaped(String sql) {
        var result = new StringBuilder();
        int copied = 0;
        List<SqlToken> tokens = SqlToken.scan(sql);
        for (int i = 1; i < tokens.size(); i++) {
            SqlToken prefix = tokens.get(i - 1);
            SqlToken literal = tokens.get(i);
            if (prefix.is(CHARSET) && literal.kind() == SqlToken.Kind.LITERAL) {
                result.append(sql, copied, prefix.start()).append("u&");
                literal.text().chars().forEach(character -> result.append(escaped((char) character)));
                copied = literal.end();
            }
        }
        return result.append(sql, copied, sql.length()).toString();
    }

    private static String escaped(char character) {
        if (character < ' ' || character > Byte.MAX_VALUE) {
            return "\\%04x".formatted((int) character);
        }
        return character == '\\' ? "\\\\" : String.valueOf(character);
    }
}
