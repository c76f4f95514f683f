#include "core/forward_model.h"

namespace lamina {

void share_jobs(std::size_t count, const Communicator& communicator, Progress& progress,
                const std::function<void(std::size_t)>& job) {
  communicator.together([&] {
    const auto stride = static_cast<std::size_t>(communicator.size());
    for (auto index = static_cast<std::size_t>(communicator.rank()); index < count; index += stride) {
      job(index);
      progress.update(static_cast<double>(index + stride) / static_cast<double>(count));
    }
  });
}

std::vector<Response> run_all(ForwardModel& model, const std::vector<Parameters>& sets,
                              const Communicator& communicator) {
  std::vector<double> numbers;  // for each run: its index, the two lengths, then the values
  std::vector<char> letters;
  Progress silent;
  share_jobs(sets.size(), communicator, silent, [&](std::size_t index) {
    const Response response = model.run(sets[index], Communicator::self());
    for (const std::size_t n : {index, response.values.size(), response.failure.size()})
      numbers.push_back(static_cast<double>(n));
    numbers.insert(numbers.end(), response.values.begin(), response.values.end());
    letters.insert(letters.end(), response.failure.begin(), response.failure.end());
  });
  numbers = communicator.concatenate(numbers);
  letters = communicator.concatenate(letters);

  std::vector<Response> responses(sets.size());
  auto letter = letters.begin();
  for (auto number = numbers.begin(); number != numbers.end();) {
    const auto values = static_cast<std::ptrdiff_t>(number[1]);
    const auto length = static_cast<std::ptrdiff_t>(number[2]);
    responses[static_cast<std::size_t>(number[0])] = {{number + 3, number + 3 + values}, {letter, letter + length}};
    number += 3 + values;
    letter += length;
  }
  return responses;
}

}  // namespace lamina
