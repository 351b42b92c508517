/* pattern.h: matches the traits of a reduced test, such as "groups,ordering or,unused,neutral fence,release". Traits
 * are groups of words. A pattern has the same form, and each of its groups must fit one of theirs: `a` needs that word,
 * `a|b` either, and `!a` its absence. So a text of traits is a pattern that matches itself. */
#pragma once

#include <glib.h>

gboolean lit_pattern_is_valid(const char *pattern);
gboolean lit_pattern_matches(const char *pattern, const char *traits);

/* How many groups of the traits fit some group of the pattern. */
guint lit_pattern_fits(const char *pattern, const char *traits);
