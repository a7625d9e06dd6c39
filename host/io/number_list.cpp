#include "host/io/number_list.hpp"

#include "host/base/errors.hpp"
#include "host/io/row_reader.hpp"

namespace nimbit {

std::vector<u64> read_number_list(std::string_view text, std::string_view what, Limits limits) {
  constexpr std::string_view kIsTable =
      "the file has several columns, as a b-file or a table has; give a file with only the wanted "
      "column";
  if (!text.starts_with('@')) return parse_numbers(text, what, limits);
  const std::string path(text.substr(1));
  RowReader rows(path, path);
  std::vector<u64> numbers;
  bool is_column = true;
  bool goes_on = false;  // a list that is wrapped has a comma at the end of each line but the last
  while (rows.next()) {
    const auto fields = rows.fields();
    is_column = is_column && fields.size() == 1;
    if (rows.names_columns() || (rows.count() > 1 && !is_column && !goes_on)) rows.refuse(kIsTable);
    goes_on = rows.content().ends_with(',') && !is_column;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      std::string_view field = fields[i];
      if (numbers.empty() && field.starts_with('[')) field.remove_prefix(1);
      if (i + 1 == fields.size() && field.ends_with(']')) field.remove_suffix(1);
      if (i > 0 && field.starts_with('+'))
        rows.refuse("a + after a separator may begin a number or add one; remove one of the two");
      if (numbers.size() == kMostListedNumbers) rows.refuse("a list has at most 2^25 numbers");
      numbers.push_back(static_cast<u64>(rows.number(field, limits.least, limits.most)));
    }
  }
  if (goes_on && rows.count() > 1) rows.refuse(kIsTable);
  if (numbers.empty())
    throw Refusal(rows.lines().name() + " holds no number", "write one on each line");
  return numbers;
}

}  // namespace nimbit
