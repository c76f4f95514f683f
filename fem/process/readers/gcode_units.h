#pragma once

#include "core/case.h"

namespace lamina::thermal {

/// The units of a program, from its own codes and from the case. All factors lead to SI.
class GcodeUnits {
public:
  [[nodiscard]] static std::vector<Key> keys();
  /// A slicer's file is in millimetres.
  GcodeUnits(const Case& input, bool is_sliced);

  /// Returns whether this G code states a unit.
  bool follow(double code);
  /// Then G71 says nothing of the feed, which may be by the second.
  void note_aerotech() { is_aerotechs_ = true; }
  /// Then a slicer's dwells are in milliseconds.
  void note_printer() { is_printers_ = true; }

  [[nodiscard]] double length();
  [[nodiscard]] double feed();
  [[nodiscard]] double dwell() const;

  /// Words before the first statement of a unit are read in millimetres, which that statement must bear out. If it has
  /// not, this asks for the key.
  void confirm() const;

private:
  const Case& input_;
  bool is_sliced_;
  double given_length_, given_feed_;  ///< by the case; 0 if not
  double length_ = 0;                 ///< by the program; 0 if not
  double feed_ = 0;
  double first_code_ = 0;
  bool feed_is_firm_ = false;  ///< by G700 or G710
  bool assumes_length_ = false;
  bool assumes_feed_ = false;
  bool is_aerotechs_ = false;
  bool is_printers_ = false;
};

}  // namespace lamina::thermal
