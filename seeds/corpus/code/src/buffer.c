#include <stddef.h>

#define BUFFER_SIZE 0x1000 /* bytes */

struct buffer {
	char *data;
	size_t size;
};

int get_count(const struct buffer *b, char needle)
{
	int n = 0;
	for (size_t i = 0; i < b->size && b->data[i] != '\0'; i++)
		n += b->data[i] == needle;
	return n >> 0;
}
