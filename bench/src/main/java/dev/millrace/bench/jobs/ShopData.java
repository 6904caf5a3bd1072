package dev.millrace.bench.jobs;

import static dev.millrace.bench.jobs.FieldType.ADDRESS;
import static dev.millrace.bench.jobs.FieldType.BIGINT;
import static dev.millrace.bench.jobs.FieldType.BOOLEAN;
import static dev.millrace.bench.jobs.FieldType.DOUBLE;
import static dev.millrace.bench.jobs.FieldType.INT;
import static dev.millrace.bench.jobs.FieldType.MONEY;
import static dev.millrace.bench.jobs.FieldType.STRING;
import static dev.millrace.bench.jobs.FieldType.TIME;
import static dev.millrace.bench.jobs.FieldType.WORDS;

import dev.millrace.bench.jobs.RecordShape.Draw;
import dev.millrace.bench.jobs.RecordShape.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecordBuilder;

/** The made-up orders and customers of a shop. */
final class ShopData {
    static final int CUSTOMER_COUNT = 30_000;

    private static final Instant OPENING = Instant.parse("2026-03-02T08:00:00Z");
    private static final Schema ADDRESS_SCHEMA = ADDRESS.avro();

    private static final Draw NAME = oneOf(
            "Ada Byrne", "Tom Walker", "Priya Nair", "Sam Okafor", "Mary O'Neill", "Lena Vogel", "Zoë Müller", "佐藤 花子");
    private static final Draw DOMAIN = oneOf("example.com", "example.org", "mail.example", "Post.Example.net");
    private static final Draw COUNTRY = oneOf("us", "US", "de", "DE", "gb", "fr", "jp", "br", "in", "pl");
    private static final Draw CITY =
            oneOf("Leeds", "Austin", "Lyon", "Pune", "Hamburg", "Portland", "São Paulo", "Łódź");
    private static final Draw NOTE = oneOf(
            "Leave it with the neighbour at number 12",
            "  Call before delivery ",
            "Gift wrap, please, and no invoice",
            "Side door",
            "Not before 5 pm on weekdays",
            "Same as last time",
            "Ring twice.\nThe bell says \"Office\"",
            "Bitte an der Haustür abgeben",
            "玄関の前に置いてください",
            "Happy birthday 🎂");
    private static final Draw TAG = oneOf("sale", "new", "bulky", "fragile", "outlet", "member", "bundle");
    private static final Draw PRICE = (number, random) -> BigDecimal.valueOf(99 + skewed(random, 90_000), 2);
    private static final Draw FLAG = (number, random) -> random.nextInt(5) == 0;
    private static final Draw TOKEN = (number, random) -> new UUID(random.nextLong(), random.nextLong()).toString();
    private static final Draw LATER = (number, random) -> OPENING.plusMillis(2L * number + random.nextInt(400_000_000));

    private static final List<Field> ESSENTIALS = List.of(
            new Field("order_id", BIGINT, 0, (number, random) -> 7_000_000_000L + number),
            new Field("customer_id", INT, 0, (number, random) -> skewed(random, CUSTOMER_COUNT)),
            new Field("email", STRING, 2, ShopData::email),
            new Field("country", STRING, 0, COUNTRY),
            new Field("product", STRING, 0, (number, random) -> "SKU-" + (10_000 + skewed(random, 1000))),
            new Field("amount", MONEY, 0, PRICE),
            new Field("status", STRING, 0, oneOf("PLACED", "PLACED", "PAID", "SHIPPED", "SHIPPED")),
            new Field("note", STRING, 40, NOTE),
            // 500 a second, and up to 2 s out of order.
            new Field(
                    "ordered_at", TIME, 0, (number, random) -> OPENING.plusMillis(2L * number - random.nextInt(2000))));

    private static final List<Field> DETAILS = List.of(
            new Field("session_id", STRING, 0, TOKEN),
            new Field("payment_id", STRING, 20, TOKEN),
            new Field("recipient", STRING, 0, NAME),
            new Field("address", ADDRESS, 5, ShopData::address),
            new Field("phone", STRING, 30, (number, random) -> "+44 7700 900" + random.nextInt(100, 1000)),
            new Field("currency", STRING, 0, oneOf("EUR", "USD", "GBP", "JPY")),
            new Field("quantity", INT, 0, upTo(12)),
            new Field("list_price", MONEY, 0, PRICE),
            new Field("discount", MONEY, 60, PRICE),
            new Field("tax", MONEY, 0, PRICE),
            new Field("postage", MONEY, 10, PRICE),
            new Field("coupon", STRING, 80, oneOf("SPRING10", "WELCOME", "FREEPOST")),
            new Field("paid_with", STRING, 0, oneOf("card", "invoice", "wallet", "transfer")),
            new Field("channel", STRING, 0, oneOf("web", "ios", "android", "store")),
            new Field(
                    "browser",
                    STRING,
                    10,
                    oneOf(
                            "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
                            "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) Mobile/15E148")),
            new Field(
                    "referrer",
                    STRING,
                    35,
                    (number, random) -> "https://shop.example/search?q=" + TAG.value(number, random) + "&page="
                            + random.nextInt(9)),
            new Field("ip_address", STRING, 0, (number, random) -> "203.0.113." + random.nextInt(256)),
            new Field("locale", STRING, 0, oneOf("en-US", "en-GB", "de-DE", "ja-JP", "pt-BR")),
            new Field(
                    "tags",
                    WORDS,
                    10,
                    (number, random) -> Stream.generate(() -> TAG.value(number, random))
                            .limit(random.nextInt(4))
                            .toList()),
            new Field("warehouse_id", INT, 0, upTo(40)),
            new Field("seller_id", BIGINT, 0, (number, random) -> random.nextLong(1L << 40)),
            new Field("weight_grams", INT, 5, upTo(20_000)),
            new Field("points", INT, 50, upTo(500)),
            new Field("latitude", DOUBLE, 15, (number, random) -> random.nextInt(-900_000, 900_000) / 1e4),
            new Field("longitude", DOUBLE, 15, (number, random) -> random.nextInt(-1_800_000, 1_800_000) / 1e4),
            new Field("risk", DOUBLE, 0, (number, random) -> random.nextDouble()),
            new Field("is_gift", BOOLEAN, 0, FLAG),
            new Field("is_express", BOOLEAN, 0, FLAG),
            new Field("is_first", BOOLEAN, 10, FLAG),
            new Field("promised_at", TIME, 0, LATER),
            new Field("shipped_at", TIME, 60, LATER));

    static final RecordShape NARROW_ORDERS = new RecordShape("Order", ESSENTIALS);
    static final RecordShape WIDE_ORDERS = new RecordShape(
            "Order", Stream.concat(ESSENTIALS.stream(), DETAILS.stream()).toList());
    static final RecordShape CUSTOMERS = new RecordShape(
            "Customer",
            List.of(
                    new Field("customer_id", INT, 0, (number, random) -> number),
                    new Field("name", STRING, 0, NAME),
                    new Field("city", STRING, 5, CITY),
                    new Field("tier", STRING, 0, oneOf("basic", "basic", "plus", "business"))));

    private ShopData() {}

    private static String email(int number, SplittableRandom random) {
        Object domain = random.nextInt(20) == 0 ? "throwaway.example" : DOMAIN.value(number, random);
        return Integer.toString(random.nextInt(1 << 20, Integer.MAX_VALUE), 36) + "@" + domain;
    }

    private static Object address(int number, SplittableRandom random) {
        return new GenericRecordBuilder(ADDRESS_SCHEMA)
                .set("street", random.nextInt(1, 300) + " Mill Lane")
                .set("city", CITY.value(number, random))
                .set("postcode", random.nextInt(10) == 0 ? null : String.valueOf(random.nextInt(10_000, 100_000)))
                .build();
    }

    private static Draw oneOf(String... choices) {
        return (number, random) -> choices[random.nextInt(choices.length)];
    }

    private static Draw upTo(int most) {
        return (number, random) -> 1 + random.nextInt(most);
    }

    /** Low numbers are the most frequent. */
    private static int skewed(SplittableRandom random, int bound) {
        return (int) (bound * Math.pow(random.nextDouble(), 2));
    }
}
