#include "rules.hpp"

#include <cassert>
#include <iostream>

static bool leads_to(const Sowing& found, const Position& after, bool again) {
    return found.after.mine == after.mine && found.after.theirs == after.theirs &&
           found.after.my_store == after.my_store && found.after.their_store == after.their_store &&
           found.again == again;
}

int main() {
    // A last seed in my store earns a free turn.
    assert(leads_to(sow({{1, 2, 1}, {1, 1, 1}}, 2, "kalah"), {{2, 0, 1}, {1, 1, 1}, 1}, true));
    // A whole lap skips their store, and captures.
    assert(leads_to(sow({{7, 0, 1}, {1, 0, 2}}, 1, "kalah"), {{0, 1, 2}, {2, 1, 0}, 5}, false));
    // Only bantumi captures opposite an empty pit.
    assert(leads_to(sow({{0, 1, 3}, {5, 0, 0}}, 2, "kalah"), {{1, 0, 3}, {5, 0, 0}}, false));
    assert(leads_to(sow({{0, 1, 3}, {5, 0, 0}}, 2, "bantumi"), {{0, 0, 3}, {5, 0, 0}, 1}, false));
    // An empty row ends the game.
    assert(leads_to(sow({{1, 0, 0}, {1, 2, 3}}, 1, "kalah"), {{0, 0, 0}, {0, 0, 0}, 1, 6}, false));
    std::cout << "The rules pass.\n";
}
