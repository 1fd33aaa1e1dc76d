import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The board as one player sees it. Pit 1 is next to its owner's store, and is first in their row. */
final class Position {
    final int[] mine;
    final int[] theirs;
    final int myStore;
    final int theirStore;
    /** Whether the sowing that led here earned a free turn. */
    final boolean again;

    Position(int[] mine, int[] theirs, int myStore, int theirStore, boolean again) {
        this.mine = mine;
        this.theirs = theirs;
        this.myStore = myStore;
        this.theirStore = theirStore;
        this.again = again;
    }

    /** The pits that I may sow. There are none once the game is over. */
    List<Integer> legal() {
        List<Integer> pits = new ArrayList<>();
        for (int pit = 1; pit <= mine.length; pit++) {
            if (mine[pit - 1] > 0) {
                pits.add(pit);
            }
        }
        return pits;
    }

    int margin() {
        return myStore - theirStore;
    }

    /** The same board as the opponent sees it. */
    Position flipped() {
        return new Position(theirs, mine, theirStore, myStore, false);
    }

    /** The position after I sow a pit, still from my side. */
    Position sow(int pit, String rules) {
        int pits = mine.length;
        int[] myRow = mine.clone();
        int[] theirRow = theirs.clone();
        int store = myStore;
        // My pit k is hole k and my store is hole 0. Their pits follow, as -1 to -pits.
        int hole = pit;
        myRow[pit - 1] = 0;
        for (int seeds = mine[pit - 1]; seeds > 0; seeds--) {
            hole = hole == -pits ? pits : hole - 1;
            if (hole > 0) {
                myRow[hole - 1]++;
            } else if (hole == 0) {
                store++;
            } else {
                theirRow[pits + hole]++;
            }
        }

        if (hole > 0 && myRow[hole - 1] == 1 && (theirRow[pits - hole] > 0 || rules.equals("bantumi"))) {
            store += 1 + theirRow[pits - hole];
            myRow[hole - 1] = 0;
            theirRow[pits - hole] = 0;
        }

        if (sum(myRow) > 0 && sum(theirRow) > 0) {
            return new Position(myRow, theirRow, store, theirStore, hole == 0);
        }
        return new Position(new int[pits], new int[pits], store + sum(myRow), theirStore + sum(theirRow), false);
    }

    private static int sum(int[] row) {
        int total = 0;
        for (int seeds : row) {
            total += seeds;
        }
        return total;
    }

    @Override
    public String toString() {
        return Arrays.toString(mine) + Arrays.toString(theirs) + " " + myStore + "-" + theirStore + (again ? " again" : "");
    }
}
