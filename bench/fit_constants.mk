# The core as a library whose auto() has variables for constants. fit_constants.py runs this.

include core.mk

OUT = build/fitting/
CFLAGS = $(CORE_FLAGS) -fPIC -fno-semantic-interposition -DAFC_FITTING
OBJECTS = $(addprefix $(OUT),$(CORE_OBJECTS) test/core/host.o bench/fit_constants.o)

$(OUT)auto.so: $(OBJECTS)
	$(CC) -shared -Wl,-Bsymbolic -o $@ $^ $(CORE_LIBRARIES)

$(call object_rules,$(OUT))

-include $(OBJECTS:.o=.d)
