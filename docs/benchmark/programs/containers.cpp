// The standard library's containers and algorithms, on the words of a text.
#include <algorithm>
#include <numeric>
#include <queue>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "input.h"

int main() {
  std::string_view text = prose(400000);
  std::vector<std::string_view> words;
  for (size_t at = 0, end; (end = text.find(' ', at)) != text.npos; at = end + 1) words.push_back(text.substr(at, end - at));

  std::unordered_map<std::string_view, int> counts;
  for (auto word : words) counts[word]++;
  std::vector<int> frequency(words.size()), sums(words.size());
  std::transform(words.begin(), words.end(), frequency.begin(), [&](auto word) { return counts[word]; });

  for (int round = 1; round <= 20; round++) {
    std::rotate(frequency.begin(), frequency.begin() + 997, frequency.end());
    std::partial_sum(frequency.begin(), frequency.end(), sums.begin());
    note(std::inner_product(frequency.begin(), frequency.end(), sums.rbegin(), 0L, std::plus<>(), std::bit_xor<>()));
    note(std::max_element(frequency.begin(), frequency.end()) - frequency.begin());
    note(std::lower_bound(sums.begin(), sums.end(), 100000 * round) - sums.begin());
  }
  std::priority_queue<int> largest(frequency.begin(), frequency.end());
  for (; largest.size() > words.size() / 2; largest.pop()) note(largest.top());
  std::stable_sort(frequency.begin(), frequency.end());
  note(std::unique(frequency.begin(), frequency.end()) - frequency.begin());
  return report();
}
