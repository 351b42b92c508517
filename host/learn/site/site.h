/* site.h: a course as static pages. They have no script, load nothing, link to each other by relative addresses, and
 * name no path of the machine that made them. */
#pragma once

#include "learn/experiment.h"
#include "learn/material.h"

/* Runs the experiments of the chosen lessons, and writes their pages and an index. The index also lists the lessons
 * that an earlier export left in the folder. After an interruption, which the lab counts, nothing is written. */
gboolean lit_site_write(const LitCourse *course, LitLab *lab, const char *folder, GError **error);
