final class RulesTest {
    private RulesTest() {}

    public static void main(String[] arguments) {
        // A last seed in my store earns a free turn.
        check(new int[] {1, 2, 1}, new int[] {1, 1, 1}, 2, "kalah", "[2, 0, 1][1, 1, 1] 1-0 again");
        // A whole lap skips their store, and captures.
        check(new int[] {7, 0, 1}, new int[] {1, 0, 2}, 1, "kalah", "[0, 1, 2][2, 1, 0] 5-0");
        // Only bantumi captures opposite an empty pit.
        check(new int[] {0, 1, 3}, new int[] {5, 0, 0}, 2, "kalah", "[1, 0, 3][5, 0, 0] 0-0");
        check(new int[] {0, 1, 3}, new int[] {5, 0, 0}, 2, "bantumi", "[0, 0, 3][5, 0, 0] 1-0");
        // An empty row ends the game.
        check(new int[] {1, 0, 0}, new int[] {1, 2, 3}, 1, "kalah", "[0, 0, 0][0, 0, 0] 1-6");
        System.out.println("The rules pass.");
    }

    private static void check(int[] mine, int[] theirs, int pit, String rules, String expected) {
        String found = new Position(mine, theirs, 0, 0, false).sow(pit, rules).toString();
        if (!found.equals(expected)) {
            throw new AssertionError("expected " + expected + ", found " + found);
        }
    }
}
