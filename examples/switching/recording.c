// Sends the recording to a file on the host, by semihosting. A product might use a UART or RTT.
#include <allot.h>

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int file;

static size_t write_to_host(void *context, const void *bytes, size_t count)
{
    (void)context;
    const ssize_t written = write(file, bytes, count);
    return written < 0 ? 0 : (size_t)written;
}

static void finish_recording(void)
{
    (void)allot_wrap_flush();
}

__attribute__((constructor)) static void start_recording(void)
{
    file = open("run.allot", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    allot_wrap_configure(&(allot_recorder_options){.write = write_to_host});
    atexit(finish_recording);
}
