target_sources(tilewright_train PRIVATE rank_place.cpp)
