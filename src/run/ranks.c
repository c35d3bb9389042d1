/* A request is its kind, the run's configuration hash and its body. An answer is whether to stop,
 * and for a request of a task, that task. */
#include "run/ranks.h"

#include <stdlib.h>

enum request {
    TAKE,
    PUT,
    REPORT,
    EXIT
};

static tt_status fail_link(tt_error *error)
{
    return tt_fail(error, TT_SYSTEM_ERROR, "the link between the ranks has failed");
}

/* Frees the message. */
static tt_status send_to(const tt_communicator *communicator, int rank, tt_text *message,
                         tt_error *error)
{
    tt_status status = message->failed ? tt_fail_memory(error) : TT_OK;
    if (status == TT_OK &&
        communicator->send(communicator->context, rank, message->data, message->length) != 0)
        status = fail_link(error);
    tt_text_free(message);
    return status;
}

static tt_status receive(const tt_communicator *communicator, int *rank, tt_text *message,
                         tt_error *error)
{
    void *bytes = NULL;
    size_t count = 0;
    if (communicator->receive(communicator->context, rank, &bytes, &count) != 0)
        return fail_link(error);
    *message = (tt_text){bytes, count, .capacity = count};
    return TT_OK;
}

static tt_text request_of(enum request kind, uint64_t configuration_hash)
{
    tt_text request = {0};
    tt_pack_word(&request, kind);
    tt_pack_word(&request, configuration_hash);
    return request;
}

static size_t bytes_in(const tt_row_block *rows, const tt_assignment *assignment)
{
    return rows->runs * rows->length * tt_row_width(assignment->design, rows->kind) *
           sizeof(double);
}

/* ---- Asking ---- */

/* `task` may be NULL. */
static tt_status ask(tt_link *link, tt_text *request, tt_task *task, tt_error *error)
{
    tt_text answer = {0};
    TT_TRY(send_to(link->communicator, 0, request, error));
    TT_TRY(receive(link->communicator, &(int){0}, &answer, error));
    tt_reader reader = tt_reader_of(&answer);
    if (tt_unpack_word(&reader, true))
        link->scheduler.stopping = true;
    if (task) {
        tt_unpack(&reader, &task->members, sizeof task->members);
        tt_pack(&task->state, reader.at, reader.left);
    }
    tt_text_free(&answer);
    if (task && task->state.failed)
        return tt_fail_memory(error);
    return reader.failed ? fail_link(error) : TT_OK;
}

static tt_status ask_task(tt_scheduler *scheduler, uint64_t wanted, tt_task *task, tt_error *error)
{
    tt_link *link = (tt_link *)scheduler;
    tt_text request = request_of(TAKE, link->assignment->configuration_hash);
    tt_pack_word(&request, wanted);
    *task = (tt_task){0};
    return ask(link, &request, task, error);
}

static tt_status ask_put(tt_scheduler *scheduler, const tt_row_block *rows, tt_error *error)
{
    tt_link *link = (tt_link *)scheduler;
    tt_text request = request_of(PUT, link->assignment->configuration_hash);
    const uint64_t place[] = {rows->kind, rows->first, rows->length, rows->runs, rows->stride};
    tt_pack(&request, place, sizeof place);
    tt_pack(&request, rows->numbers, bytes_in(rows, link->assignment));
    return ask(link, &request, NULL, error);
}

static tt_status ask_report(tt_scheduler *scheduler, tt_reader *progress, tt_error *error)
{
    tt_link *link = (tt_link *)scheduler;
    tt_text request = request_of(REPORT, link->assignment->configuration_hash);
    tt_pack(&request, progress->at, progress->left);
    return ask(link, &request, NULL, error);
}

void tt_link_open(tt_link *link, const tt_communicator *communicator,
                  const tt_assignment *assignment)
{
    *link = (tt_link){{ask_task, ask_put, ask_report, false}, communicator, assignment};
}

tt_status tt_report_exit(const tt_communicator *communicator, tt_status status, const char *message,
                         tt_error *error)
{
    tt_text request = request_of(EXIT, 0);
    tt_pack_word(&request, status);
    tt_pack(&request, message, status == TT_OK ? 0 : strlen(message));
    return send_to(communicator, 0, &request, error);
}

/* ---- Answering ---- */

/* What the server knows of another rank. */
typedef struct peer {
    uint64_t in_hand; /* members */
    /* Some of its rows or its accumulator did not arrive, so nothing that it reports can be
     * counted. */
    bool incomplete;
} peer;

static void note_failure(tt_server *s, int rank, tt_status status, const char *message,
                         size_t length)
{
    if (status == TT_OK)
        return;
    if (s->scheduler)
        s->scheduler->stopping = true;
    if (s->status != TT_OK && (s->status != TT_CANCELLED || status == TT_CANCELLED))
        return;
    s->status = status;
    if (rank == 0 || status == TT_CANCELLED)
        tt_error_write(&s->error, (tt_place){0}, "%.*s", (int)length, message);
    else
        tt_error_write(&s->error, (tt_place){0}, "rank %d: %.*s", rank, (int)length, message);
}

static tt_status hand_out(tt_server *s, peer *from, tt_reader *request, tt_task *task,
                          tt_error *error)
{
    tt_job_credit(s->job, (double)(from->in_hand * tt_runs_for_a_member(s->assignment)));
    const uint64_t wanted = tt_unpack_word(request, UINT64_MAX);
    TT_TRY(s->scheduler->take(s->scheduler, wanted, task, error));
    from->in_hand = task->members.end - task->members.first;
    return TT_OK;
}

static tt_status take_rows(tt_server *s, tt_reader *request, tt_error *error)
{
    uint64_t place[5] = {0};
    tt_unpack(request, place, sizeof place);
    tt_row_block rows = {(tt_row_kind)place[0], place[1], place[2], place[3], place[4], NULL};
    rows.numbers = (double *)tt_skip(request, bytes_in(&rows, s->assignment));
    return request->failed ? fail_link(error) : s->scheduler->put(s->scheduler, &rows, error);
}

static tt_status handle_request(tt_server *s, peer *from, uint64_t kind, tt_reader *request,
                                tt_task *task, tt_error *error)
{
    if (kind == TAKE)
        return hand_out(s, from, request, task, error);
    return kind == PUT ? take_rows(s, request, error)
                       : s->scheduler->report(s->scheduler, request, error);
}

/* Returns whether the rank has left. */
static bool answer(tt_server *s, int rank, peer *from, tt_reader request)
{
    static const char mismatch[] =
        "it has another study, table, precision, version, shard or output than rank 0";
    const uint64_t kind = tt_unpack_word(&request, EXIT);
    const uint64_t configuration_hash = tt_unpack_word(&request, UINT64_MAX);
    if (kind == EXIT) {
        const tt_status status = (tt_status)tt_unpack_word(&request, TT_CANCELLED);
        note_failure(s, rank, status, request.at, request.left);
        return true;
    }
    tt_task task = {0};
    tt_error error = {""};
    tt_status status = TT_OK;
    if (s->scheduler && configuration_hash != s->assignment->configuration_hash)
        note_failure(s, rank, TT_INPUT_ERROR, mismatch, sizeof mismatch - 1);
    else if (s->scheduler && !from->incomplete)
        status = handle_request(s, from, kind, &request, &task, &error);
    from->incomplete |= status != TT_OK;
    note_failure(s, 0, status, error.message, strlen(error.message));

    tt_text reply = {0};
    tt_pack_word(&reply, !s->scheduler || s->scheduler->stopping);
    tt_pack(&reply, &task.members, sizeof task.members);
    tt_pack(&reply, task.state.data, task.state.length);
    tt_text_free(&task.state);
    status = send_to(s->communicator, rank, &reply, &error);
    note_failure(s, 0, status, error.message, strlen(error.message));
    return status != TT_OK;
}

void tt_serve(tt_server *server)
{
    const int ranks = server->communicator->ranks;
    peer *peers = calloc((size_t)ranks, sizeof *peers);
    tt_error error = {""};
    tt_status status = peers ? TT_OK : tt_fail_memory(&error);
    for (int present = ranks - 1; present > 0 && status == TT_OK;) {
        int rank = 0;
        tt_text request = {0};
        status = receive(server->communicator, &rank, &request, &error);
        if (status == TT_OK && (rank < 1 || rank >= ranks))
            status = fail_link(&error);
        if (status == TT_OK)
            present -= answer(server, rank, &peers[rank], tt_reader_of(&request));
        tt_text_free(&request);
    }
    note_failure(server, 0, status, error.message, strlen(error.message));
    free(peers);
}

static void *serve(void *server)
{
    tt_serve(server);
    return NULL;
}

tt_status tt_serve_beside(tt_server *server, tt_error *error)
{
    const int failure = pthread_create(&server->thread, NULL, serve, server);
    return failure ? tt_fail(error, TT_SYSTEM_ERROR, "cannot start a thread: %s", strerror(failure))
                   : TT_OK;
}
