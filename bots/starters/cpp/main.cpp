// Talks to the arena: one JSON object a line, on stdin and stdout.

#include <algorithm>
#include <iostream>

#include "message.hpp"
#include "strategy.hpp"

int main() {
    std::string rules = "kalah";
    for (std::string line; std::getline(std::cin, line);) {
        Message message = parse(line);
        if (message["type"] == "start") {
            rules = message["rules"];
            std::cout << R"({"type":"ready"})" << '\n';
        } else if (message["type"] == "your_move") {
            const Position position{numbers(message["mine"]), numbers(message["theirs"]),
                                    std::stoi(message["my_store"]), std::stoi(message["their_store"])};
            const int pit = choose_pit(position, rules, std::stoi(message["time_ms"]));
            // The score is only a note for the replay.
            const std::vector<int> legal = position.legal();
            const bool is_legal = std::find(legal.begin(), legal.end(), pit) != legal.end();
            const int score = is_legal ? sow(position, pit, rules).after.margin() : 0;
            std::cout << R"({"type":"move","id":)" << message["id"] << R"(,"pit":)" << pit
                      << R"(,"score":)" << score << "}\n";
        }
        std::cout.flush();
    }
}
