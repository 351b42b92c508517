/* parts.h: the markup of what stands on the site's pages. For the files of this folder. */
#pragma once

#include "learn/experiment.h"
#include "learn/site/files.h"

/* A page in the making. */
typedef struct {
    GString *html;
    LitSiteFiles *files; /* gets those that it links to */
    LitLab *lab;
    const LitLesson *lesson;
    guint n_questions;
} LitSitePage;

/* The lesson's steps. Returns early if an experiment is interrupted. */
void lit_site_steps(LitSitePage *page);

/* A step of prose or code. */
void lit_site_text(GString *html, const LitLessonStep *step);

/* A <p> for each char * from `first` on. */
void lit_site_paragraphs(GString *html, const GPtrArray *texts, guint first);

void lit_site_command(GString *html, const char *command);

/* listing.c. The test must have a listing. */
void lit_site_listing(GString *html, const LitTest *test);

/* counts.c: the histograms and what they show. `operand` is the test as a command takes it. */
void lit_site_counts(LitSitePage *page, const LitExperiment *experiment, const char *operand);

/* What each of the lab's devices is. */
void lit_site_devices(GString *html, const LitLab *lab);
