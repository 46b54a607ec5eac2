CFLAGS += -O2 -Wall

needle: src/buffer.o
	$(CC) $(CFLAGS) -o $@ $^
