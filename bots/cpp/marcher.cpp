// A generals.io bot to start from: it takes what it can, and else sends its largest army on.
//
//   c++ -O2 marcher.cpp -o marcher
//   showdown --game generals ./marcher -vs- builtin:randomizer
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <tuple>
#include <vector>

using Grid = std::vector<std::vector<int>>;

constexpr int MOUNTAIN = -2;
constexpr int STEPS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static std::string read_line() {
  std::string line;
  std::getline(std::cin >> std::ws, line);
  return line;
}

static void skip_lines(int count) {
  while (count-- > 0) read_line();
}

static Grid read_grid(int height, int width) {
  Grid grid(height, std::vector<int>(width));
  for (auto &row : grid)
    for (int &cell : row) std::cin >> cell;
  return grid;
}

static void play_tick(int me, int players, std::mt19937_64 &random) {
  int turn, height, width, cities;
  std::cin >> turn >> height >> width;
  Grid armies = read_grid(height, width), owners = read_grid(height, width);
  std::cin >> cities;
  skip_lines(cities + 2 * players);  // cities, generals and scores

  std::tuple<bool, int, unsigned long long> best;
  std::vector<int> move;
  for (int row = 0; row < height; row++)
    for (int column = 0; column < width; column++)
      for (auto &step : STEPS) {
        int army = armies[row][column], to_row = row + step[0], to_column = column + step[1];
        if (owners[row][column] != me || army < 2) continue;
        if (to_row < 0 || to_row >= height || to_column < 0 || to_column >= width) continue;
        int owner = owners[to_row][to_column];
        if (owner == MOUNTAIN || (owner != me && army <= armies[to_row][to_column] + 1)) continue;
        decltype(best) worth(owner != me, army, random());
        if (worth > best) best = worth, move = {row, column, to_row, to_column};
      }
  if (move.empty()) return;
  std::cout << "attack";
  for (int number : move) std::cout << ' ' << number;
  std::cout << " false" << std::endl;  // endl flushes
}

int main() {
  std::random_device entropy;
  const char *seed = std::getenv("SHOWDOWN_SEED"), *given_id = std::getenv("GENERALS_USER_ID");
  std::mt19937_64 random(seed ? std::stoull(seed) : entropy());
  std::string id = given_id ? given_id : std::to_string(entropy()) + std::to_string(entropy());
  int me = 0, players = 0;
  for (std::string event; std::cin >> event && event != "disconnect";) {
    if (event == "connect") {
      std::cout << "set_username " << id << " [Bot] Marcher\njoin_1v1 " << id << std::endl;
    } else if (event == "game_start") {
      std::cin >> me;
      skip_lines(2);  // the replay id and the chat room
      std::string line = read_line();
      bool is_team_room = line.find_first_not_of("0123456789") != std::string::npos;
      players = std::stoi(is_team_room ? read_line() : line);
      skip_lines(players + 1);  // the names and the teams
    } else if (event == "game_update") {
      play_tick(me, players, random);
    } else if (event == "game_won" || event == "game_lost") {
      std::cout << "leave_game\nquit" << std::endl;
      break;
    }
  }
}
