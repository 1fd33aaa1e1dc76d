// The rules of Kalah. Pit 1 is next to its owner's store, and is first in their row.
#pragma once

#include <numeric>
#include <string>
#include <utility>
#include <vector>

// The board as one player sees it.
struct Position {
    std::vector<int> mine;
    std::vector<int> theirs;
    int my_store = 0;
    int their_store = 0;

    // The pits that I may sow. There are none once the game is over.
    std::vector<int> legal() const {
        std::vector<int> pits;
        for (int pit = 1; pit <= static_cast<int>(mine.size()); ++pit) {
            if (mine[pit - 1] > 0) pits.push_back(pit);
        }
        return pits;
    }

    int margin() const { return my_store - their_store; }

    // The same board as the opponent sees it.
    Position flipped() const { return {theirs, mine, their_store, my_store}; }
};

struct Sowing {
    Position after;
    bool again;
};

// The position after I sow a pit, still from my side, and whether I move again.
inline Sowing sow(Position board, int pit, const std::string& rules) {
    const int pits = static_cast<int>(board.mine.size());
    // My pit k is hole k and my store is hole 0. Their pits follow, as -1 to -pits.
    int hole = pit;
    for (int seeds = std::exchange(board.mine[pit - 1], 0); seeds > 0; --seeds) {
        hole = hole == -pits ? pits : hole - 1;
        ++(hole > 0 ? board.mine[hole - 1] : hole == 0 ? board.my_store : board.theirs[pits + hole]);
    }

    if (hole > 0 && board.mine[hole - 1] == 1 && (board.theirs[pits - hole] > 0 || rules == "bantumi")) {
        board.my_store += 1 + std::exchange(board.theirs[pits - hole], 0);
        board.mine[hole - 1] = 0;
    }

    const int my_seeds = std::accumulate(board.mine.begin(), board.mine.end(), 0);
    const int their_seeds = std::accumulate(board.theirs.begin(), board.theirs.end(), 0);
    if (my_seeds > 0 && their_seeds > 0) return {std::move(board), hole == 0};
    const std::vector<int> empty(pits, 0);
    return {{empty, empty, board.my_store + my_seeds, board.their_store + their_seeds}, false};
}
