import java.util.HashMap;
import java.util.Map;

/** One line from the arena: a JSON object, cut into its fields. Java has no JSON of its own. */
final class Message {
    private final Map<String, String> fields = new HashMap<>();

    Message(String line) {
        StringBuilder token = new StringBuilder();
        String key = "";
        boolean quoted = false;
        int depth = 0;
        for (int at = 0; at < line.length(); at++) {
            char c = line.charAt(at);
            if (c == '"') {
                quoted = !quoted;
            } else if (quoted) {
                token.append(c == '\\' ? line.charAt(++at) : c);
            } else if (depth == 1 && c == ':') {
                key = token.toString().trim();
                token.setLength(0);
            } else if (depth == 1 && (c == ',' || c == '}')) {
                fields.put(key, token.toString().trim());
                token.setLength(0);
            } else if (c == '{' || c == '[') {
                depth++;
            } else if (c == '}' || c == ']') {
                depth--;
            } else {
                token.append(c);
            }
        }
    }

    String text(String key) {
        return fields.getOrDefault(key, "");
    }

    int number(String key) {
        return Integer.parseInt(text(key));
    }

    int[] numbers(String key) {
        String[] items = text(key).split(",");
        int[] numbers = new int[items.length];
        for (int index = 0; index < items.length; index++) {
            numbers[index] = Integer.parseInt(items[index].trim());
        }
        return numbers;
    }
}
