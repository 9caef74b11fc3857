if(NOT TARGET weft::weft)
  get_filename_component(_weft_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(weft::weft SHARED IMPORTED)
  # The link directory gives an older compiler the libstdc++ that weft was built with.
  set_target_properties(weft::weft PROPERTIES
    IMPORTED_LOCATION "${_weft_prefix}/lib/libweft.so"
    IMPORTED_SONAME libweft.so
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_INCLUDE_DIRECTORIES "${_weft_prefix}/include"
    INTERFACE_LINK_DIRECTORIES "${_weft_prefix}/lib")
  unset(_weft_prefix)
endif()
